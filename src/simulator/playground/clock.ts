import { possibleSteps } from "../model/machine/possible-steps.ts";
import { isFault } from "../model/machine/schedule.ts";
import { lookAhead, type Machine, pointOf, type State } from "../model/machine/state.ts";
import type { Play } from "./play.ts";

const MAX_STEPS_TRIED = 40;

/** Whether the time matters: the reader's run or a run without faults moves the clock or reads it. */
export function usesClock(play: Play): boolean {
  const { machine, memory } = play;
  if (machine.protocol.sender.retryDelaySeconds || play.state.clock > 0) return true;
  if (readsClock(machine, play.state)) return true;
  let state = memory.start(1);
  for (let tried = 0; tried < MAX_STEPS_TRIED && !readsClock(machine, state); tried++) {
    const step = possibleSteps(machine, state).find((each) => !isFault(each));
    if (!step) break;
    state = memory.take(state, step).state;
  }
  return readsClock(machine, state);
}

/** A generator that asks for the time goes on differently at two different times. */
function readsClock(machine: Machine, state: State): boolean {
  const later = { ...state, clock: state.clock + 1 };
  const passes = state.workers.flatMap((_, index) => pointOf(machine, state, index + 1) ?? []);
  return [...passes, ...state.flights.map(({ handler }) => handler)].some(
    (point) => lookAhead(point, state).point !== lookAhead(point, later).point,
  );
}
