// A few typical runs of a protocol. They are much cheaper than a search, and are enough to find its
// time limits (pauses.ts) and the values that it keeps in memory (kept-values.ts).
import type { Machine } from "../machine/machine.ts";
import { ordinaryRun } from "../machine/ordinary-run.ts";
import { possibleSteps } from "../machine/possible-steps.ts";
import { copyOfState, type State } from "../machine/state.ts";
import { keyOf } from "../machine/state-key.ts";
import { type Fault, faultOf, type Step } from "../machine/steps.ts";
import { stateAfter } from "../machine/transition.ts";
import type { Bounds } from "./bounds.ts";

export const RUN_STEPS = 24;

/** The states of a run without faults, and those that follow each fault that could happen in it. */
export function sampleStates(
  machine: Machine,
  bounds: Bounds,
  first: State = machine.start(1),
  stepsAfterAFault: number = RUN_STEPS,
): State[] {
  const plain = statesFrom(machine, first, RUN_STEPS);
  const faulty = plain.flatMap((state) =>
    faultsIn(machine, state, bounds.faults).flatMap((step) =>
      statesFrom(machine, stateAfter(machine, state, [step]), stepsAfterAFault),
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

export function faultsIn(machine: Machine, state: State, faults: Bounds["faults"]): Step[] {
  return possibleSteps(machine, state).filter((step) => faults.includes(faultOf(step) as Fault));
}

/** The states of an ordinary run, with `start` as the first. */
function statesFrom(machine: Machine, start: State, steps: number): State[] {
  return [start, ...Array.from(ordinaryRun(machine, start, steps), ({ state }) => state)];
}
