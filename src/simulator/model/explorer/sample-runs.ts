// A few typical runs of a protocol. They are much cheaper than a search, and are enough to find its
// time limits (pauses.ts) and the values that it keeps in memory (kept-values.ts).
import type { Machine } from "../machine/machine.ts";
import { firstOrdinaryStep, possibleSteps } from "../machine/possible-steps.ts";
import { copyOfState, type State } from "../machine/state.ts";
import { keyOf } from "../machine/state-key.ts";
import { type Fault, faultOf, type Step } from "../machine/steps.ts";
import { type Moved, stateAfter, take } from "../machine/transition.ts";
import type { Bounds } from "./bounds.ts";

const RUN_STEPS = 24;
const STEPS_AFTER_A_FAULT = 3;

/** The states of a run without faults, and those just after each fault that could happen in it. */
export function sampleStates(
  machine: Machine,
  bounds: Bounds,
  first: State = machine.start(1),
): State[] {
  const statesFrom = (start: State, steps: number): State[] => [
    start,
    ...ordinaryRun(machine, start, steps).map(({ state }) => state),
  ];
  const plain = statesFrom(first, RUN_STEPS);
  const faulty = plain.flatMap((state) =>
    faultsIn(machine, state, bounds.faults).flatMap((step) =>
      statesFrom(stateAfter(machine, state, [step]), STEPS_AFTER_A_FAULT),
    ),
  );
  // Some time limits show only when a second worker finds the lease of the first.
  const joined = bounds.workers > 1 ? plain.map((state) => withNewWorker(machine, state)) : [];
  const all = [...plain, ...faulty, ...joined];
  return [...new Map(all.map((state) => [keyOf(machine, state), state])).values()];
}

/** The first worker stands still from here on, and a second one starts. */
function withNewWorker(machine: Machine, state: State): State {
  const workers = ["finished", machine.betweenPasses(state.orchestrator)] as const;
  return copyOfState({ ...state, workers, renames: [0, 0], flights: [] });
}

/**
 * The shape of a run: which steps happen from here on, with no fault and after each expiry. It
 * leaves out the values, which may hold the time and so would differ after every pause.
 */
export function futureShape(machine: Machine, state: State, faults: Bounds["faults"]): string {
  const expiries = faultsIn(machine, state, faults).filter(isExpiry);
  const moves = [
    ...expiries.map((step) => take(machine, state, step)),
    ...ordinaryRun(machine, state, RUN_STEPS),
  ];
  return moves.flatMap(shapeOf).join();
}

function faultsIn(machine: Machine, state: State, faults: Bounds["faults"]): Step[] {
  return possibleSteps(machine, state).filter((step) => faults.includes(faultOf(step) as Fault));
}

function isExpiry({ action }: Step): boolean {
  return action.endsWith("-expiry");
}

function ordinaryRun(machine: Machine, start: State, steps: number): Moved[] {
  const run: Moved[] = [];
  while (run.length < steps) {
    const state = run.at(-1)?.state ?? start;
    const step = firstOrdinaryStep(machine, state);
    if (!step) break;
    run.push(take(machine, state, step));
  }
  return run;
}

function shapeOf({ events, calls }: Moved): string[] {
  return [
    ...events.map((event) => (event.kind === "reply" ? event.body.status : event.kind)),
    ...calls.map((call) =>
      call.kind === "statement"
        ? `${call.operation.op} ${call.operation.table} ${sizeOf(call.result)}`
        : call.kind,
    ),
  ];
}

function sizeOf(result: unknown): number {
  return Array.isArray(result) ? result.length : Number(Boolean(result));
}
