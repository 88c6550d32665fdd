// Checks the properties in every state that a search visited. Most depend only on the rows, so one
// state can break them. `stuck` depends on the graph: no path without a fault leads to rest. States
// come best first, so the first that breaks a property gives the best counterexample.
import { UsageError } from "../../../common/errors.ts";
import { doneOf, statusesOf } from "../../language/observer.ts";
import { propertyNamesOf, reachedIn, violationsIn } from "../../language/properties.ts";
import type { Machine } from "../machine/machine.ts";
import { scheduleOf } from "../machine/schedule.ts";
import { onceRound } from "../machine/schedule-with.ts";
import { isAtRest, rowsOf, type State } from "../machine/state.ts";
import type { Step } from "../machine/steps.ts";
import { type Stop, type Visit, wayTo } from "./search.ts";
import type { Counterexample, Verdict } from "./verdict.ts";

export class SearchLimitError extends Error {
  override name = "SearchLimitError";
}

export const RAISE_THE_LIMIT = "Raise the limit with --max-states, or maxStates in a cell. ";

const ADVICE = {
  states: `${RAISE_THE_LIMIT}Fewer workers or faults make the search smaller, but can hide a violation.`,
  steps:
    "Something is new on every retry, such as the time, an id or a row, so there is no last state.",
  waits: "The run may need more waits, or may never end. A larger budget allows more.",
};

export type StateVisit = Visit<State, readonly Step[]>;

export interface Searched {
  readonly visits: readonly StateVisit[];
  readonly stop: Stop<State, readonly Step[]> | undefined;
  /** The visits from which no run without a fault comes to rest. */
  readonly stuck: readonly StateVisit[];
}

export function findViolations(
  machine: Machine,
  { visits, stop, stuck: [stuck] }: Searched,
): Verdict["violations"] {
  const { protocol } = machine;
  const checked = propertyNamesOf(protocol);
  const found = new Map<string, Counterexample>();
  const unreached = new Set(Object.keys(protocol.properties?.sometimes ?? {}));
  // Many states have the same rows. Each pair of versions is judged once in motion and once at rest.
  const warehouseVersions = machine.engines.warehouse.versionCount;
  const judged = new Set<number>();
  for (const visit of visits) {
    const { state } = visit;
    const atRest = isAtRest(state);
    const key =
      2 * (state.orchestrator.id * warehouseVersions + state.warehouse.id) + Number(atRest);
    if (judged.has(key)) continue;
    judged.add(key);
    for (const name of reachedIn(protocol, rowsOf(state))) unreached.delete(name);
    for (const name of violationsIn(protocol, rowsOf(state), atRest)) {
      if (!found.has(name)) found.set(name, counterexampleOf(visit));
    }
  }
  if (stuck && checked.includes("stuck"))
    found.set("stuck", counterexampleOf(stuck, onceRound(machine, stuck.state)));
  for (const name of stop ? [] : unreached) {
    found.set(name, { faults: 0, schedule: scheduleOf([]), unreached: true });
  }
  return Object.fromEntries(
    checked.filter((name) => found.has(name)).map((name) => [name, found.get(name)]),
  );
}

/** Finding no violation is a pass only if the search ended, and could have found one. */
export function checkIsCleared({ protocol, intents }: Machine, { visits, stop }: Searched): void {
  if (stop) {
    throw new SearchLimitError(
      `${stop.reason} It had found no violation, so there is no verdict. ${ADVICE[stop.limit]}`,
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
