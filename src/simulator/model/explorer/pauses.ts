// How long a pause to try. The longest is not always the worst: a receiver may refuse a request
// that is a year old, and take one that is just older than its receipts.
import type { Protocol } from "../../language/protocol.ts";
import { Machine } from "../machine/machine.ts";
import { possibleSteps } from "../machine/possible-steps.ts";
import type { State } from "../machine/state.ts";
import { isWholeStep, type Step } from "../machine/steps.ts";
import { take } from "../machine/transition.ts";

const YEAR_SECONDS = 365 * 24 * 60 * 60;
const SAMPLE_STEPS = 24;
const MOST_LIMITS = 6;

export function longestPauseOf({ sender }: Protocol): number {
  return sender.longestPauseSeconds ?? YEAR_SECONDS;
}

/**
 * The longest pause, and a shorter one just past each of the protocol's time limits but the last.
 * A limit shows as a length at which the rest of a sample run changes, and is found by bisection.
 */
export function pauseLengths(protocol: Protocol): number[] {
  const longest = longestPauseOf(protocol);
  if (longest === 0) return [];
  const machine = new Machine(protocol);
  const lengths = new Set<number>();
  for (const state of sampleStates(machine)) {
    const shapeAfter = (seconds: number): string =>
      shapeOfRun(machine, { ...state, clock: state.clock + seconds });
    const limits = changesOf(shapeAfter, [0, shapeAfter(0)], [longest, shapeAfter(longest)]);
    for (const limit of limits.slice(0, -1)) lengths.add(limit);
  }
  return [...[...lengths].slice(0, MOST_LIMITS).sort((a, b) => a - b), longest];
}

type Sample = readonly [seconds: number, shape: string];

function changesOf(
  shapeAfter: (seconds: number) => string,
  low: Sample,
  high: Sample,
  most = MOST_LIMITS + 1,
): number[] {
  if (low[1] === high[1] || most <= 0) return [];
  if (high[0] - low[0] === 1) return [high[0]];
  const seconds = Math.floor((low[0] + high[0]) / 2);
  const middle: Sample = [seconds, shapeAfter(seconds)];
  const earlier = changesOf(shapeAfter, low, middle, most);
  return [...earlier, ...changesOf(shapeAfter, middle, high, most - earlier.length)];
}

/** The states of a run without faults, and those just after each retry that a fault in it causes. */
function sampleStates(machine: Machine): State[] {
  const plain = ordinaryRun(machine, machine.start(1)).map(({ state }) => state);
  const causesRetry = ({ action }: Step): boolean => ["crash", "receiver-crash"].includes(action);
  return plain.flatMap((state) => [
    state,
    ...possibleSteps(machine, state)
      .filter(causesRetry)
      .flatMap((step) => ordinaryRun(machine, take(machine, state, step).state).slice(0, 3))
      .map((moved) => moved.state),
  ]);
}

function ordinaryRun(machine: Machine, start: State): ReturnType<typeof take>[] {
  const run = [{ state: start, events: [], calls: [] } as ReturnType<typeof take>];
  for (let state = start; run.length < SAMPLE_STEPS; ) {
    const step = possibleSteps(machine, state, false).find(isWholeStep);
    if (!step) break;
    const moved = take(machine, state, step);
    run.push(moved);
    state = moved.state;
  }
  return run;
}

/** What a run does, without the values, which hold the time and so differ after every pause. */
function shapeOfRun(machine: Machine, start: State): string {
  const shapes = ordinaryRun(machine, start).map(({ events, calls }) => [
    events.map((event) => (event.kind === "reply" ? event.body.status : event.kind)),
    calls.map(
      (call) =>
        call.kind === "statement" && [call.operation.op, call.operation.table, sizeOf(call.result)],
    ),
  ]);
  return JSON.stringify(shapes);
}

function sizeOf(result: unknown): number {
  return Array.isArray(result) ? result.length : Number(Boolean(result));
}
