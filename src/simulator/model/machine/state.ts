import { defaultIntent, type Intent, type Request } from "../../language/messages.ts";
import type { Protocol, Side } from "../../language/protocol.ts";
import type { Rows } from "../../language/rows.ts";
import { callerSubmits, jobFor } from "../../language/rules.ts";
import { Histories, type Point } from "./history.ts";

/** A request whose handler has not finished, or whose reply has not been seen. */
export interface Flight {
  readonly number: number;
  readonly body: Request;
  readonly handler: Point;
  readonly arrived: boolean;
  /** The worker that waits for it. Nobody waits for a late request. */
  readonly waiter?: number;
}

/**
 * Between passes a worker is "asked" if the caller has handed it the intent, and otherwise "idle".
 * That is settled before its first step, so that another worker can write the record in between.
 */
export type WorkerState = "asked" | "idle" | Point | "finished";

/** The whole system between two steps. */
export interface State {
  readonly workers: readonly WorkerState[];
  readonly flights: readonly Flight[];
  readonly orchestrator: Rows;
  readonly warehouse: Rows;
  readonly clock: number;
  readonly freshIds: number;
  readonly requestsSent: number;
}

/** A protocol with the histories that its generators have gone through so far. */
export interface Machine {
  readonly protocol: Protocol;
  readonly intent: Intent;
  readonly histories: Histories;
}

export function machineFor(protocol: Protocol): Machine {
  return { protocol, intent: protocol.intent ?? defaultIntent, histories: new Histories() };
}

export function betweenPasses({ protocol, intent }: Machine, orchestrator: Rows): WorkerState {
  return callerSubmits(protocol.sender, orchestrator, intent.id) ? "asked" : "idle";
}

export function initialState(
  machine: Machine,
  workers: number,
  { orchestrator, warehouse }: Pick<State, Side>,
): State {
  return {
    workers: Array(workers).fill(betweenPasses(machine, orchestrator)),
    flights: [],
    orchestrator,
    warehouse,
    clock: 0,
    freshIds: 0,
    requestsSent: 0,
  };
}

export function isAtRest(state: State): boolean {
  return state.flights.length === 0 && state.workers.every((worker) => worker === "finished");
}

/** Where a worker would go on from. Its pass starts only with its first step. */
export function pointOf(machine: Machine, state: State, worker: number): Point | undefined {
  const current = state.workers[worker - 1];
  if (typeof current !== "string") return current;
  if (current === "finished") return undefined;
  return machine.histories.root(`pass ${worker} ${current}`, () =>
    machine.protocol.sender.pass(jobFor(machine.intent, worker, current === "asked")),
  );
}

/** Goes past what is no step: boundaries, the time and fresh ids. */
export function lookAhead(
  start: Point,
  state: Pick<State, "clock" | "freshIds">,
): { point: Point; freshIds: number } {
  let point = start;
  let { freshIds } = state;
  for (;;) {
    const { kind } = point.pending;
    if (kind === "boundary") point = point.next();
    else if (kind === "now") point = point.next(state.clock);
    else if (kind === "fresh-id") point = point.next(String(++freshIds));
    else return { point, freshIds };
  }
}
