import { READS_CLOCK } from "../database/habits.ts";
import type { Machine } from "./machine.ts";
import type { Flight, State, Thread, WorkerState } from "./state.ts";

const RESTING = { finished: 0, idle: 1, asked: 2 } as const;
/** Memory runs out long before a machine has this many points. */
const POINTS = 2 ** 22;
const DIGIT = 2 ** 15;

/**
 * Equal for states with the same future. It leaves out the numbers of requests, so that retries
 * cycle; the clock, until somebody reads it; and which worker is which, while they are alike.
 */
export function keyOf(machine: Machine, state: State): string {
  const { flights } = state;
  const workers: [own: number, awaited: number][] = state.workers.map((each) => [codeOf(each), 0]);
  const late: number[] = [];
  for (const flight of flights) {
    if (flight.waiter === undefined) late.push(flightCode(flight));
    else (workers[flight.waiter - 1] as number[])[1] = flightCode(flight);
  }
  if (machine.workersAreAlike) sortFew(workers, (a, b) => a[0] - b[0] || a[1] - b[1]);
  const digits = [workers.length, late.length];
  for (const [own, awaited] of workers) write(write(digits, own), awaited);
  for (const code of sortFew(late, (a, b) => a - b)) write(digits, code);
  for (const caller of state.callers) write(digits, caller === "finished" ? 0 : threadCode(caller));
  write(write(digits, state.orchestrator.id), state.warehouse.id);
  write(write(digits, state.freshIds), machine.habits.has(READS_CLOCK) ? state.clock : 0);
  for (const chore of state.chores) write(digits, threadCode(chore));
  return String.fromCharCode(...digits);
}

function threadCode({ point, draft }: Thread): number {
  return 2 * (draft.id * POINTS + point.id + 1);
}

function codeOf(worker: WorkerState): number {
  return typeof worker === "string" ? RESTING[worker] : threadCode(worker) + Number(worker.isEarly);
}

function flightCode(flight: Flight): number {
  return threadCode(flight) + Number(flight.arrived);
}

/** A number as characters. All but the last have their top bit set, so none needs a separator. */
function write(digits: number[], number: number): number[] {
  let rest = number;
  for (; rest >= DIGIT; rest = Math.floor(rest / DIGIT)) digits.push(DIGIT + (rest % DIGIT));
  digits.push(rest);
  return digits;
}

/** An insertion sort. On two or three items, the built-in sort costs as much as the whole key. */
function sortFew<T>(items: T[], compare: (a: T, b: T) => number): T[] {
  for (let end = 1; end < items.length; end++) {
    const item = items[end] as T;
    let at = end;
    for (; at > 0 && compare(items[at - 1] as T, item) > 0; at--) items[at] = items[at - 1] as T;
    items[at] = item;
  }
  return items;
}
