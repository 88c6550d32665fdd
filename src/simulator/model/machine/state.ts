// The state of the whole system between two steps: both databases, the clock, and where each
// worker, request, caller and chore stands. A state is never changed, so a search can keep it.
import type { Request } from "../../language/messages.ts";
import type { AllRows, Side } from "../../language/protocol.ts";
import type { Cause } from "../../trace/trace.ts";
import type { Version } from "../database/engine.ts";
import { NOTHING_UNCOMMITTED, type Uncommitted } from "../database/uncommitted.ts";
import type { Point } from "./history.ts";

/** Where a running generator stands, and what its open transaction has done. */
export interface Thread {
  readonly point: Point;
  readonly uncommitted: Uncommitted;
}

/** A request whose handler has not finished, or whose reply has not been seen. */
export interface Flight extends Thread {
  readonly number: number;
  readonly body: Request;
  readonly arrived: boolean;
  /** The worker that waits for it. Nobody waits for a late request. */
  readonly waiter: number | undefined;
}

export interface RunningPass extends Thread {
  /**
   * The pass began before all callers had finished. It may have missed their rows, so the worker
   * must run another, even if this one says "finished".
   */
  readonly isEarly: boolean;
}

/**
 * Between passes a worker is "asked" if the caller has handed it the intent, and otherwise "idle".
 * That is settled before its first step, so that another worker can write the record in between.
 */
export type WorkerState = "asked" | "idle" | RunningPass | "finished";

/**
 * A chore is one run of a protocol's `on` function, such as a lease expiry, that has begun and not
 * ended. Stored schedules use this word.
 */
export interface Chore extends Thread {
  readonly number: number;
  readonly side: Side;
  readonly cause: Cause;
}

/** The whole system between two steps. */
export interface State {
  readonly workers: readonly WorkerState[];
  /** For each worker, how often it has come back under a new name. */
  readonly renames: readonly number[];
  /** One for each intent, if the sender has `record`. */
  readonly callers: readonly (Thread | "finished")[];
  readonly flights: readonly Flight[];
  readonly chores: readonly Chore[];
  readonly orchestrator: Version;
  readonly warehouse: Version;
  readonly clock: number;
  /**
   * A counter that goes up with each fresh id. The id is its absolute value, so a counter that
   * starts below zero gives falling ids.
   */
  readonly freshIds: number;
  readonly requestsSent: number;
  readonly choresBegun: number;
}

/**
 * Copies field by field, for speed. V8 gives a spread copy another hidden class, and then compiles
 * every function that reads a state again and again.
 */
export function copyOfState(state: State): State {
  return {
    workers: state.workers,
    renames: state.renames,
    callers: state.callers,
    flights: state.flights,
    chores: state.chores,
    orchestrator: state.orchestrator,
    warehouse: state.warehouse,
    clock: state.clock,
    freshIds: state.freshIds,
    requestsSent: state.requestsSent,
    choresBegun: state.choresBegun,
  };
}

export function threadAt(point: Point): Thread {
  return { point, uncommitted: NOTHING_UNCOMMITTED };
}

export function rowsOf({ orchestrator, warehouse }: State): AllRows {
  return { orchestrator: orchestrator.rows, warehouse: warehouse.rows };
}

export function isAtRest({ flights, chores, workers, callers }: State): boolean {
  const isQuiet = flights.length === 0 && chores.length === 0;
  return isQuiet && workers.every(isFinished) && callers.every(isFinished);
}

export function isFinished(actor: unknown): boolean {
  return actor === "finished";
}

export function isInTransaction({ pending }: Point): boolean {
  return pending.kind === "statement" || pending.kind === "commit";
}

export function flightNumbered({ flights }: State, request: number): Flight {
  return flights.find(({ number }) => number === request) as Flight;
}

export function flightAwaitedBy({ flights }: State, worker: number): Flight | undefined {
  return flights.find(({ waiter }) => waiter === worker);
}

/** The threads on one database whose transactions hold a lock or wait for one. */
export function threadsInTransaction(state: State, side: Side): Thread[] {
  const found: Thread[] = [];
  if (side === "warehouse") addOpenTransaction(found, state.flights);
  else addOpenTransaction(addOpenTransaction(found, state.workers), state.callers);
  for (const chore of state.chores) if (chore.side === side) addOpenTransaction(found, [chore]);
  return found;
}

function addOpenTransaction(found: Thread[], actors: readonly (Thread | string)[]): Thread[] {
  for (const actor of actors) {
    if (typeof actor !== "string" && actor.uncommitted !== NOTHING_UNCOMMITTED) found.push(actor);
  }
  return found;
}

/**
 * Finds a generator's next real step. On the way it answers boundaries, fresh ids and at most
 * `reads` readings of the clock, which are not steps of a schedule.
 */
export function lookAhead(
  start: Point,
  state: Pick<State, "clock" | "freshIds">,
  reads = Infinity,
): { point: Point; freshIds: number } {
  let point = start;
  let { freshIds } = state;
  for (let left = reads; ; ) {
    const { kind } = point.pending;
    if (kind === "boundary") point = point.next();
    else if (kind === "now" && left-- > 0) point = point.next(state.clock);
    else if (kind === "fresh-id") point = point.next(String(Math.abs(++freshIds)));
    else return { point, freshIds };
  }
}

export function isAboutToReadClock(point: Point, state: State): boolean {
  return lookAhead(point, state, 0).point.pending.kind === "now";
}
