// The key by which the search recognises a state that it has seen before. It makes one for every
// edge, so this file is written for speed. It builds no array for each actor, and loops by index,
// because V8 takes several times as long to compile `for … of`.
import { READS_CLOCK } from "../database/behaviours.ts";
import type { Machine } from "./machine.ts";
import {
  type Flight,
  flightAwaitedBy,
  type State,
  type Thread,
  type WorkerState,
} from "./state.ts";

const RESTING = { finished: 0, idle: 1, asked: 2 } as const;
/** Memory runs out long before a machine has this many points. */
const POINTS = 2 ** 22;
const DIGIT = 2 ** 15;
const LOW_BITS = DIGIT - 1;

/**
 * Equal for states with the same future. It leaves out the numbers of requests, or a retry would
 * never return to a known state. It also leaves out the clock until the protocol reads it, and
 * which worker is which while `workersAreAlike`.
 */
export function keyOf(machine: Machine, state: State): string {
  const { workers, callers, chores, flights, orchestrator, warehouse, freshIds } = state;
  const clock = machine.behaviours.has(READS_CLOCK) ? state.clock : 0;
  const codes = [
    orchestrator.id,
    warehouse.id,
    Math.abs(freshIds),
    clock,
    workers.length,
    chores.length,
  ];
  for (let at = 0; at < callers.length; at++)
    codes.push(codeOf(callers[at] as Thread | "finished"));
  for (let at = 0; at < chores.length; at++) codes.push(codeOf(chores[at] as Thread));

  if (!machine.workersAreAlike) codes.push(...state.renames);

  const firstWorker = codes.length;
  for (let at = 0; at < workers.length; at++) {
    const own = workerCode(workers[at] as WorkerState);
    const awaited = flightAwaitedBy(state, at + 1);
    const sortFrom = machine.workersAreAlike ? firstWorker : codes.length;
    insertPair(codes, sortFrom, own, awaited ? flightCode(awaited) : 0);
  }

  const firstLateRequest = codes.length;
  for (let at = 0; at < flights.length; at++) {
    const flight = flights[at] as Flight;
    if (flight.waiter === undefined) insertPair(codes, firstLateRequest, flightCode(flight), 0);
  }
  return asText(codes);
}

/** A thread's code is even, so that 1 can be added as a flag. It is larger than the `RESTING` codes. */
function codeOf(actor: Thread | keyof typeof RESTING): number {
  if (typeof actor === "string") return RESTING[actor];
  return 2 * (actor.uncommitted.id * POINTS + actor.point.id + 1);
}

function workerCode(worker: WorkerState): number {
  return codeOf(worker) + Number(typeof worker !== "string" && worker.isEarly);
}

function flightCode(flight: Flight): number {
  return codeOf(flight) + Number(flight.arrived);
}

/** Adds a pair to those that start at `from`, and keeps them sorted. */
function insertPair(codes: number[], from: number, first: number, second: number): void {
  let at = codes.push(first, second) - 2;
  for (; at > from; at -= 2) {
    const firstBefore = codes[at - 2] as number;
    const secondBefore = codes[at - 1] as number;
    if ((firstBefore - first || secondBefore - second) <= 0) break;
    codes[at] = firstBefore;
    codes[at + 1] = secondBefore;
  }
  codes[at] = first;
  codes[at + 1] = second;
}

/**
 * Writes each number in base 2^15. Every digit but the last has its top bit set, so the numbers
 * need no separator.
 */
function asText(numbers: readonly number[]): string {
  const digits: number[] = [];
  for (let at = 0; at < numbers.length; at++) {
    let rest = numbers[at] as number;
    for (; rest >= DIGIT; rest = Math.floor(rest / DIGIT)) digits.push(DIGIT | (rest & LOW_BITS));
    digits.push(rest & LOW_BITS);
  }
  return String.fromCharCode(...digits);
}
