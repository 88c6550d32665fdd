// The explorer, a model checker: it visits every state that a protocol can reach within the bounds,
// and gives a verdict. Start reading here. edges.ts says which steps are tried, search.ts visits
// the states, and violations.ts judges them.
import { UsageError } from "../../../common/errors.ts";
import { deterministically, deterministicallyWithImports } from "../../language/determinism.ts";
import { memoryWatch } from "../../language/loaded.ts";
import { intentsOf } from "../../language/observer.ts";
import { propertyNamesOf } from "../../language/properties.ts";
import { isBuiltIn, type ProtocolChoice, resolveProtocol } from "../../protocols/catalog.ts";
import { READS_CLOCK, READS_WORKER } from "../database/behaviours.ts";
import { Machine } from "../machine/machine.ts";
import { isAtRest, type State } from "../machine/state.ts";
import type { Step } from "../machine/steps.ts";
import { type Bounds, boundsFrom, type ExploreOptions } from "./bounds.ts";
import { Graph } from "./edges.ts";
import { refuseKeptValues } from "./kept-values.ts";
import { pauseLengths } from "./pauses.ts";
import { cutOffFromGoal, search } from "./search.ts";
import { assumptionsOf, undeclaredIn, type Verdict } from "./verdict.ts";
import { checkIsCleared, findViolations, type Searched, type StateVisit } from "./violations.ts";
import { addWaits, outOfWaits } from "./waiting.ts";

const MAX_SEARCH_STEPS = 300;
const USES_MEMORY =
  "The protocol does something else when its variables keep their values from an earlier pass or " +
  "request. The search starts each with empty memory, so it cannot clear this. Keep that state in a table.";

/**
 * Machines kept for the next search, since half of a small search goes into filling their caches.
 * Only those of built-in protocols are kept: a reader may change their own between searches.
 */
const idleMachines = new Map<ProtocolChoice, Machine>();

/** Tries every schedule within the bounds. If it meets a limit and has found nothing, it rejects. */
export async function explore(choice: ProtocolChoice, options?: ExploreOptions): Promise<Verdict> {
  const steps = exploring(choice, options);
  // A built-in protocol cannot import from Node, so only a reader's needs the slower guard.
  const guard = typeof choice === "string" ? deterministically : deterministicallyWithImports;
  // Once for the whole search, which is cheaper than once for each piece of the protocol.
  return guard(() => {
    memoryWatch.isOn = true;
    try {
      let next = steps.next();
      while (!next.done) next = steps.next();
      return next.value;
    } finally {
      Object.assign(memoryWatch, { isOn: false, hasSeenUse: false });
    }
  });
}

/** The same search for a caller that must stay responsive: it yields the states seen so far. */
export function* exploring(
  choice: ProtocolChoice,
  options: ExploreOptions = {},
): Generator<number, Verdict> {
  const protocol = resolveProtocol(choice);
  const bounds = boundsFrom(options, intentsOf(protocol).length);
  const machine = idleMachines.get(choice) ?? new Machine(protocol);
  idleMachines.delete(choice);
  if (!isBuiltIn(protocol)) refuseKeptValues(machine, bounds);
  machine.startAfresh();
  let lengths: readonly number[] | undefined;
  const pauses = (): readonly number[] => {
    lengths ??= pauseLengths(protocol, bounds);
    return lengths;
  };
  const visiting = visitAll(machine, bounds, pauses);
  let next = visiting.next();
  for (; !next.done; next = visiting.next()) yield next.value.length;
  const searched = next.value;
  machine.histories.checkAll();
  const violations = findViolations(machine, searched);
  const stopped = searched.stop?.reason;
  if (Object.keys(violations).length === 0) {
    if (memoryWatch.hasSeenUse) throw new UsageError(USES_MEMORY);
    checkIsCleared(machine, searched);
  }
  const readsClock = machine.behaviours.has(READS_CLOCK);
  if (typeof choice === "string") idleMachines.set(choice, machine);
  return {
    protocol: protocol.name,
    bounds,
    undeclared: undeclaredIn(protocol, bounds),
    assumptions: assumptionsOf(protocol, bounds, readsClock ? pauses() : undefined),
    checked: propertyNamesOf(protocol),
    states: searched.visits.length,
    ...(stopped && { stopped }),
    violations,
  };
}

/**
 * Visits every state, and yields the visits so far after each. It starts again if the protocol
 * shows a behaviour that makes a reduction invalid (behaviours.ts), or if some states can finish
 * only by waiting (waiting.ts).
 */
export function* visitAll(
  machine: Machine,
  bounds: Bounds,
  pauses: () => readonly number[],
  from?: State,
): Generator<readonly StateVisit[], Searched> {
  const { behaviours } = machine;
  const waits = new Map<string, readonly Step[]>();
  // Each round allows one more wait in a run. A broken protocol could wait for ever, so we allow
  // one for each fault and each intent, and two more.
  const mostWaits = bounds.budget + bounds.intents + 2;
  let rounds = 0;
  for (;;) {
    behaviours.mustRestart = false;
    machine.workersAreAlike = !behaviours.has(READS_WORKER);
    const initial = from
      ? [from]
      : Array.from({ length: bounds.workers }, (_, index) => machine.start(index + 1));
    const graph = new Graph(machine, initial, bounds, pauses, waits);
    const searching = search(graph, { ...bounds, maxSteps: MAX_SEARCH_STEPS });
    const visits: StateVisit[] = [];
    let next = searching.next();
    for (; !next.done && !behaviours.mustRestart; next = searching.next()) {
      visits.push(next.value);
      yield visits;
    }
    if (next.done && !behaviours.mustRestart) {
      const stop = next.value;
      const searched = { visits, stop, stuck: cutOffFromGoal(visits, isAtRest, stop?.frontier) };
      const waiting = addWaits(machine, searched, waits);
      // The trial of a wait can show a new behaviour too.
      if (!behaviours.mustRestart) {
        if (waiting.length === 0) return searched;
        if (rounds++ === mostWaits) return outOfWaits(searched, waiting, mostWaits);
        continue;
      }
    }
    // The waits are stored by the keys of states, and those change when a reduction is dropped.
    waits.clear();
    rounds = 0;
  }
}
