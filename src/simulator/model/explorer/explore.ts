import { UsageError } from "../../../common/usage-error.ts";
import { deterministically } from "../../language/determinism.ts";
import { doneOf, statusesOf } from "../../language/observer.ts";
import { propertyNamesOf, reachedIn, violationsIn } from "../../language/properties.ts";
import { type ProtocolChoice, resolveProtocol } from "../../protocols/catalog.ts";
import { READS_CLOCK, READS_WORKER } from "../database/habits.ts";
import { Machine } from "../machine/machine.ts";
import { scheduleOf } from "../machine/schedule.ts";
import { onceRound } from "../machine/schedule-with.ts";
import { isAtRest, rowsOf, type State } from "../machine/state.ts";
import type { Step } from "../machine/steps.ts";
import { type Bounds, boundsFrom, type ExploreOptions } from "./bounds.ts";
import { Graph } from "./edges.ts";
import { pauseLengths } from "./pauses.ts";
import { firstCutOff, type Stop, search, type Visit, wayTo } from "./search.ts";
import { assumptionsOf, type Counterexample, undeclaredIn, type Verdict } from "./verdict.ts";

const MAX_SEARCH_STEPS = 300;

/**
 * Half of a small search goes into running generators and statements, and a matrix searches each
 * protocol many times. Only built-in ones are kept: a reader may change their own between searches.
 */
const idleMachines = new Map<ProtocolChoice, Machine>();

export class SearchLimitError extends Error {
  override name = "SearchLimitError";
}

/** Tries every schedule within the bounds. If it meets a limit and has found nothing, it rejects. */
export async function explore(choice: ProtocolChoice, options?: ExploreOptions): Promise<Verdict> {
  const steps = exploring(choice, options);
  // Once for the whole search, which is cheaper than once for each piece of the protocol.
  return deterministically(() => {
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

type StateVisit = Visit<State, readonly Step[]>;

interface Searched {
  readonly visits: readonly StateVisit[];
  readonly stop: Stop<State, readonly Step[]> | undefined;
}

/** It starts again whenever the protocol does what one of the short cuts had ruled out. */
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

function judge(machine: Machine, { visits, stop }: Searched): Verdict["violations"] {
  const { protocol } = machine;
  const checked = propertyNamesOf(protocol);
  const found = new Map<string, Counterexample>();
  const unreached = new Set(Object.keys(protocol.properties?.sometimes ?? {}));
  const judged = new Set<string>();
  for (const visit of visits) {
    const { state } = visit;
    const atRest = isAtRest(state);
    const key = `${state.orchestrator.id} ${state.warehouse.id} ${atRest}`;
    if (judged.has(key)) continue;
    judged.add(key);
    for (const name of reachedIn(protocol, rowsOf(state))) unreached.delete(name);
    for (const name of violationsIn(protocol, rowsOf(state), atRest)) {
      if (!found.has(name)) found.set(name, counterexampleOf(visit));
    }
  }
  const stuck = checked.includes("stuck") && firstCutOff(visits, isAtRest, stop?.unexpanded);
  if (stuck) found.set("stuck", counterexampleOf(stuck, onceRound(machine, stuck.state)));
  for (const name of stop ? [] : unreached) {
    found.set(name, { faults: 0, schedule: scheduleOf([]), unreached: true });
  }
  return Object.fromEntries(
    checked.filter((name) => found.has(name)).map((name) => [name, found.get(name)]),
  );
}

/** To find nothing is not yet to pass: the search must have ended, and been able to find something. */
function checkIsCleared({ protocol, intents }: Machine, { visits, stop }: Searched): void {
  if (stop) {
    throw new SearchLimitError(
      `${stop.reason} It had found no violation, and has no verdict. Try fewer workers or faults.`,
    );
  }
  const { sender } = protocol;
  const claimsSuccess = ({ state }: StateVisit): boolean =>
    isAtRest(state) &&
    statusesOf(sender, state.orchestrator.rows, intents).includes(doneOf(sender));
  if (!propertyNamesOf(protocol).includes("lost") || visits.some(claimsSuccess)) return;
  throw new UsageError(
    `No run ends with the status "${doneOf(sender)}", so "lost" could never be found. Set the ` +
      'sender\'s done to the status that claims success, or add "lost" to properties.without.',
  );
}

function counterexampleOf(visit: StateVisit, sequel: readonly Step[] = []): Counterexample {
  const { start, actions } = wayTo(visit);
  return {
    faults: visit.cost,
    schedule: scheduleOf([...actions.flat(), ...sequel], start.workers.length),
  };
}
