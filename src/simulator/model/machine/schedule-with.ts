// Writes a whole schedule from the few steps that matter, so that a chapter need not list the
// ordinary ones.
import { checkOptionNames } from "../../../common/check-input.ts";
import { UsageError } from "../../../common/errors.ts";
import { type ProtocolChoice, resolveProtocol } from "../../protocols/catalog.ts";
import { Machine } from "./machine.ts";
import { ordinaryRun } from "./ordinary-run.ts";
import { possibleSteps } from "./possible-steps.ts";
import { MAX_STEPS, parseSchedule, type Schedule, scheduleOf } from "./schedule.ts";
import { isAtRest, type State } from "./state.ts";
import { keyOf } from "./state-key.ts";
import { describeStep, isWholeStep, type Step } from "./steps.ts";
import { fits, stateAfter } from "./transition.ts";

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
  const machine = new Machine(protocol);
  const steps: Step[] = [];
  const visits = new Map<string, number>();
  let state = machine.start(workers);
  while (wanted.length > 0 || (toRest && !isAtRest(state))) {
    const [next] = wanted;
    const isDue = next !== undefined && fits(machine, state, next);
    if (isDue) visits.clear();
    const step = isDue ? wanted.shift() : ordinaryStep(machine, state, visits);
    if (!step || steps.length === MAX_STEPS) {
      const goal = next ? `allows ${describeStep(next)}` : "comes to rest";
      throw new UsageError(`On this schedule, ${protocol.name} never ${goal}.`);
    }
    steps.push(step);
    state = stateAfter(machine, state, [step]);
  }
  return scheduleOf(steps, workers);
}

/** Ordinary steps from a stuck state until a state repeats. They show the reader the cycle. */
export function onceRound(machine: Machine, start: State): Step[] {
  const steps: Step[] = [];
  const seen = new Set([keyOf(machine, start)]);
  for (const { step, state } of ordinaryRun(machine, start, MAX_STEPS / 2)) {
    steps.push(step);
    const key = keyOf(machine, state);
    if (seen.has(key)) break;
    seen.add(key);
  }
  return steps;
}

/**
 * The first possible step that is no fault. If the run has been in this state before, it takes the
 * next one, so that a worker that only retries cannot starve the others.
 */
function ordinaryStep(
  machine: Machine,
  state: State,
  visits: Map<string, number>,
): Step | undefined {
  const ordinary = possibleSteps(machine, state, false).filter(isWholeStep);
  const key = keyOf(machine, { ...state, clock: 0, freshIds: 0 });
  const earlier = visits.get(key) ?? 0;
  visits.set(key, earlier + 1);
  return ordinary[earlier % ordinary.length];
}
