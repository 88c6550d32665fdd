import { deterministically, searchDeterministically } from "../../language/determinism.ts";
import { propertyNamesOf } from "../../language/properties.ts";
import { isBuiltIn, type ProtocolChoice, resolveProtocol } from "../../protocols/catalog.ts";
import { READS_CLOCK, READS_WORKER } from "../database/habits.ts";
import { Machine } from "../machine/machine.ts";
import { type Bounds, boundsFrom, type ExploreOptions } from "./bounds.ts";
import { Graph } from "./edges.ts";
import { checkIsCleared, judge, type Searched, type StateVisit } from "./judge.ts";
import { refuseKeptIds } from "./kept-ids.ts";
import { pauseLengths } from "./pauses.ts";
import { search } from "./search.ts";
import { assumptionsOf, undeclaredIn, type Verdict } from "./verdict.ts";

const MAX_SEARCH_STEPS = 300;

/**
 * Half of a small search goes into running generators and statements, and a matrix searches each
 * protocol many times. Only built-in ones are kept: a reader may change their own between searches.
 */
const idleMachines = new Map<ProtocolChoice, Machine>();

/** Tries every schedule within the bounds. If it meets a limit and has found nothing, it rejects. */
export async function explore(choice: ProtocolChoice, options?: ExploreOptions): Promise<Verdict> {
  const steps = exploring(choice, options);
  // A built-in protocol cannot import from Node, so only a reader's needs the slower guard.
  const guard = typeof choice === "string" ? deterministically : searchDeterministically;
  // Once for the whole search, which is cheaper than once for each piece of the protocol.
  return guard(() => {
    let next = steps.next();
    while (!next.done) next = steps.next();
    return next.value;
  });
}

/** The same search for a caller that must stay responsive: it yields the states seen so far. */
export function* exploring(
  choice: ProtocolChoice,
  options: ExploreOptions = {},
): Generator<number, Verdict> {
  const protocol = resolveProtocol(choice);
  const bounds = boundsFrom(options);
  const machine = idleMachines.get(choice) ?? new Machine(protocol);
  idleMachines.delete(choice);
  if (!isBuiltIn(protocol)) refuseKeptIds(machine, bounds);
  machine.startAfresh();
  let lengths: readonly number[] | undefined;
  const pauses = (): readonly number[] => {
    lengths ??= pauseLengths(protocol, bounds);
    return lengths;
  };
  const searched = yield* visitAll(machine, bounds, pauses);
  machine.histories.checkAll();
  const violations = judge(machine, searched);
  const stopped = searched.stop?.reason;
  if (Object.keys(violations).length === 0) checkIsCleared(machine, searched);
  const readsClock = machine.habits.has(READS_CLOCK);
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

/** Visits every state. It starts again if the protocol does something that a short cut had ruled out. */
export function* visitAll(
  machine: Machine,
  bounds: Bounds,
  pauses: () => readonly number[],
): Generator<number, Searched> {
  const { habits } = machine;
  for (;;) {
    habits.surprised = false;
    machine.workersAreAlike = !habits.has(READS_WORKER);
    const initial = Array.from({ length: bounds.workers }, (_, index) => machine.start(index + 1));
    const graph = new Graph(machine, initial, bounds, pauses);
    const searching = search(graph, { ...bounds, maxSteps: MAX_SEARCH_STEPS });
    const visits: StateVisit[] = [];
    for (let next = searching.next(); !habits.surprised; next = searching.next()) {
      if (next.done) return { visits, stop: next.value };
      yield visits.push(next.value);
    }
  }
}
