import { checkOptionNames } from "../../../common/check-input.ts";
import { UsageError } from "../../../common/usage-error.ts";
import { type ProtocolChoice, resolveProtocol } from "../../protocols/catalog.ts";
import { MemoryMachine } from "./memory-machine.ts";
import { possibleSteps } from "./possible-steps.ts";
import {
  describeStep,
  isFault,
  MAX_STEPS,
  parseSchedule,
  type Schedule,
  type Step,
  scheduleOf,
} from "./schedule.ts";
import { isAtRest } from "./state.ts";

export interface ScheduleOptions {
  readonly workers?: number;
  /** Whether to go on, without further faults, after the last given step. */
  readonly toRest?: boolean;
}

/** A schedule that takes each given step as soon as it can, and ordinary steps in between. */
export function scheduleWith(
  choice: ProtocolChoice,
  given: readonly Step[],
  options: ScheduleOptions = {},
): Schedule {
  checkOptionNames(options, ["workers", "toRest"]);
  const { workers = 1, toRest = true } = options;
  const protocol = resolveProtocol(choice);
  const wanted = [...parseSchedule(scheduleOf(given, workers)).steps];
  const memory = new MemoryMachine(protocol);
  const steps: Step[] = [];
  let state = memory.start(workers);
  while (wanted.length > 0 || (toRest && !isAtRest(state))) {
    const possible = possibleSteps(memory.machine, state);
    const [next] = wanted;
    const isDue =
      next?.action === "wait" || (next && possible.map(describeStep).includes(describeStep(next)));
    const step = isDue ? wanted.shift() : possible.find((candidate) => !isFault(candidate));
    if (!step || steps.length === MAX_STEPS) {
      const goal = next ? `allows ${describeStep(next)}` : "comes to rest";
      throw new UsageError(`On this schedule, ${protocol.name} never ${goal}.`);
    }
    steps.push(step);
    state = memory.take(state, step).state;
  }
  return scheduleOf(steps, workers);
}
