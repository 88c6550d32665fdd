import { READS_CLOCK } from "../model/database/behaviours.ts";
import { possibleSteps } from "../model/machine/possible-steps.ts";
import { isWholeStep } from "../model/machine/steps.ts";
import { stateAfter } from "../model/machine/transition.ts";
import type { Play } from "./play.ts";

const MAX_STEPS_TRIED = 40;

/** Whether the protocol has read the clock in the reader's run, or does so in a run without faults. */
export function readsClock({ machine }: Play): boolean {
  let state = machine.start(1);
  for (let tried = 0; tried < MAX_STEPS_TRIED && !machine.behaviours.has(READS_CLOCK); tried++) {
    const step = possibleSteps(machine, state, false).find(isWholeStep);
    if (!step) break;
    state = stateAfter(machine, state, [step]);
  }
  return machine.behaviours.has(READS_CLOCK);
}
