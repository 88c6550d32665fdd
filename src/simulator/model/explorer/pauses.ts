// Chooses the lengths of the fault `pause`, since not every length can be tried. The longest is not
// always the worst: a receiver may refuse a request that is a year old, and take one that is just
// older than its receipts. So we look for the protocol's time limits, and pause just past each.
import type { Protocol } from "../../language/protocol.ts";
import { Machine } from "../machine/machine.ts";
import { copyOfState, type State } from "../machine/state.ts";
import type { Bounds } from "./bounds.ts";
import { RunShapes } from "./run-shapes.ts";
import { sampleStates } from "./sample-runs.ts";

const YEAR_SECONDS = 365 * 24 * 60 * 60;
/** Each length makes the search larger. A protocol that counts the hours has a limit at every one. */
const MOST_LIMITS = 8;
/**
 * Each trial length, or probe, is twice the one before, so one falls into any range such as 60 s to
 * 120 s. No power of 2 is a whole number of minutes, so the probes end at different times of day.
 */
const PROBE_FACTOR = 2;

export function longestPauseOf({ sender }: Protocol): number {
  return sender.longestPauseSeconds ?? YEAR_SECONDS;
}

/**
 * The longest pause, and a shorter one just past each of the protocol's time limits. A limit shows
 * as a length at which the rest of a sample run changes. The run may have one other fault, before
 * the pause or after it.
 */
export function pauseLengths(protocol: Protocol, bounds: Bounds): number[] {
  const longest = longestPauseOf(protocol);
  if (longest === 0 || bounds.budget === 0 || !bounds.faults.includes("pause")) return [];
  const machine = new Machine(protocol);
  const probes = probesUpTo(longest);
  const shapes = new RunShapes(machine, bounds.faults);
  const limits = new Set<number>();
  const addLimits = (state: State, shapeOf: (from: State) => string): void => {
    for (const limit of changesOf((seconds) => shapeOf(later(state, seconds)), probes)) {
      limits.add(limit);
      // Most samples have the same limits. With a probe on each side, the next finds this one at
      // once.
      probes.add(limit - 1).add(limit);
    }
  };
  for (const state of sampleStates(machine, bounds)) {
    addLimits(state, (from) => shapes.plain(from));
  }
  for (const state of bounds.budget > 1 ? sampleStates(machine, { ...bounds, faults: [] }) : []) {
    addLimits(state, (from) => shapes.withOneFault(from));
  }
  // The longest pause is already past the last limit.
  return [...spreadOut(ascending(limits).slice(0, -1)), longest];
}

/** The shortest wait, of up to a year, after which the run does something else. */
export function secondsUntilChange(machine: Machine, state: State): number | undefined {
  // The lease expiry is tried too, since it may free only leases that are old enough.
  const shapes = new RunShapes(machine, ["lease-expiry"]);
  const shapeAfter = (seconds: number): string => shapes.plain(later(state, seconds));
  return changesOf(shapeAfter, probesUpTo(YEAR_SECONDS))[0];
}

function later(state: State, seconds: number): State {
  return copyOfState({ ...state, clock: state.clock + seconds });
}

function probesUpTo(longest: number): Set<number> {
  const probes = new Set([0, longest]);
  for (let seconds = 1; seconds < longest; seconds *= PROBE_FACTOR) probes.add(seconds);
  return probes;
}

/**
 * The lengths at which the shape of the run (see run-shapes.ts) changes. Where two neighbouring
 * probes give different shapes, it searches between them.
 */
function changesOf(shapeAfter: (seconds: number) => string, probes: Set<number>): number[] {
  const changes: number[] = [];
  let [low, shape] = [0, shapeAfter(0)];
  for (const probe of ascending(probes).slice(1)) {
    const shapeAtProbe = shapeAfter(probe);
    while (shape !== shapeAtProbe) {
      if (changes.length > MOST_LIMITS) return changes;
      low = firstWhere((seconds) => shapeAfter(seconds) !== shape, low, probe);
      shape = shapeAfter(low);
      changes.push(low);
    }
    low = probe;
  }
  return changes;
}

/** By bisection. The test fails at `low` and passes at `high`. */
function firstWhere(test: (seconds: number) => boolean, low: number, high: number): number {
  if (high - low <= 1) return high;
  const middle = Math.floor((low + high) / 2);
  return test(middle) ? firstWhere(test, low, middle) : firstWhere(test, middle, high);
}

/**
 * If there are too many limits, picks some from the whole range: the first few may all have one
 * cause.
 */
function spreadOut(limits: readonly number[]): number[] {
  const stride = Math.ceil(limits.length / MOST_LIMITS);
  return limits.filter((_, index) => index % stride === 0);
}

function ascending(numbers: Iterable<number>): number[] {
  return [...numbers].sort((a, b) => a - b);
}
