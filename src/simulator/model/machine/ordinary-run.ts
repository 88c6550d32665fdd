import type { Machine } from "./machine.ts";
import { firstOrdinaryStep } from "./possible-steps.ts";
import type { State } from "./state.ts";
import type { Step } from "./steps.ts";
import { stateAfter } from "./transition.ts";

/** Takes at most `most` ordinary steps, each when it is asked for, and gives the state after it. */
export function* ordinaryRun(
  machine: Machine,
  start: State,
  most: number,
): Generator<{ step: Step; state: State }> {
  for (let state = start, taken = 0; taken < most; taken++) {
    const step = firstOrdinaryStep(machine, state);
    if (!step) return;
    state = stateAfter(machine, state, [step]);
    yield { step, state };
  }
}
