// The steps of a request: its arrival, its handler's progress, its reply, and the faults of the
// network. A handler goes on even if its sender has stopped waiting.
import { ERROR, type Reply } from "../../language/messages.ts";
import { asReply } from "../../language/rules.ts";
import { runChore } from "./chore-moves.ts";
import type { Pending } from "./history.ts";
import type { Move } from "./move.ts";
import { type Flight, flightNumbered, lookAhead, type Thread, threadAt } from "./state.ts";
import type { StepWith, ThreadAction } from "./steps.ts";
import { rollBack } from "./transaction-moves.ts";
import { dispatch, endCall, timeOut } from "./worker-moves.ts";

type NetworkAction = Exclude<StepWith<"request">["action"], ThreadAction | "handle">;

/** What can happen to a request. All but `receiver-crash` need a worker that waits for it. */
export const NETWORK_MOVES: Readonly<
  Record<NetworkAction, (move: Move, flight: Flight, worker: number) => void>
> = {
  reply(move, flight, worker) {
    const body = takeReply(move, flight);
    move.record?.emit({ kind: "reply", worker, request: flight.number, body });
    endCall(move, worker, body);
  },
  "lost-reply"(move, flight, worker) {
    abandon(move, flight, worker);
    timeOut(move, worker, flight.number);
  },
  "lost-request"(move, flight, worker) {
    lose(move, flight, worker);
    timeOut(move, worker, flight.number);
  },
  "late-request"(move, flight, worker) {
    leaveRunning(move, flight);
    timeOut(move, worker, flight.number);
  },
  "error-reply"(move, flight, worker) {
    abandon(move, flight, worker);
    answerWithError(move, flight, worker);
  },
  "error-before-arrival"(move, flight, worker) {
    lose(move, flight, worker);
    answerWithError(move, flight, worker);
  },
  "repeated-request"(move, flight, worker) {
    abandon(move, flight, worker);
    dispatch(move, worker, flight.body, flight.number);
  },
  "receiver-crash": crashHandler,
};

export function arrive(move: Move, flight: Flight): Thread {
  if (!flight.arrived) move.record?.emit({ kind: "receive", request: flight.number });
  return flight;
}

export function carryOnHandler(move: Move, request: number, thread: Thread, reads?: number): void {
  const flight = flightNumbered(move.state, request);
  if (flight.waiter === undefined) goOnAlone(move, flight, thread, reads);
  else replace(move, flight, arrivedAt(flight, thread, flight.waiter));
}

/** The worker will not see this request's reply. A handler with work left goes on with it. */
export function abandon(move: Move, flight: Flight, worker: number): void {
  if (!isReply(lookAhead(flight.point, move.state).point.pending)) leaveRunning(move, flight);
  else {
    const body = takeReply(move, flight);
    move.record?.emit({ kind: "lost-reply", worker, request: flight.number, body });
  }
}

export function isReply({ kind }: Pending): boolean {
  return kind === "return" || kind === "answer";
}

export function replyIn(pending: Pending): Reply {
  return asReply(
    pending.kind === "answer" ? pending.reply : pending.kind === "return" && pending.value,
  );
}

function crashHandler(move: Move, flight: Flight): void {
  const { number: request, body, waiter } = flight;
  rollBack(move, { request }, arrive(move, flight));
  move.record?.emit({ kind: "receiver-crash", request });
  replace(move, flight, undefined);
  const hook = move.machine.hooks["receiver-crash"];
  // Equal bodies have one handler, so its id can stand for the body.
  const name = hook && `receiver-crash ${move.machine.handlerOf(body).id}`;
  if (name) runChore(move, "receiver-crash", name, () => hook(body));
  if (waiter !== undefined) timeOut(move, waiter, request);
}

function lose(move: Move, flight: Flight, worker: number): void {
  replace(move, flight, undefined);
  move.record?.emit({ kind: "lost-request", worker, request: flight.number });
}

function answerWithError(move: Move, flight: Flight, worker: number): void {
  move.record?.emit({ kind: "error-reply", worker, request: flight.number });
  endCall(move, worker, ERROR);
}

function takeReply(move: Move, flight: Flight): Reply {
  const thread = move.advance(arrive(move, flight));
  goOnAlone(move, flight, thread);
  return replyIn(thread.point.pending);
}

function leaveRunning(move: Move, flight: Flight): void {
  const { point, uncommitted, number, body, arrived } = flight;
  replace(move, flight, { point, uncommitted, number, body, arrived, waiter: undefined });
}

/**
 * Goes on with a handler that nobody waits for. Its replies are dropped, and it ends with its last
 * transaction.
 */
function goOnAlone(move: Move, flight: Flight, from: Thread, reads?: number): void {
  let thread = from;
  while (lookAhead(thread.point, move.state, reads).point.pending.kind === "answer") {
    thread = threadAt(move.advance(thread).point.next());
  }
  const isOver = lookAhead(thread.point, move.state, reads).point.pending.kind === "return";
  replace(move, flight, isOver ? undefined : arrivedAt(flight, thread, undefined));
}

function arrivedAt(
  { number, body }: Flight,
  { point, uncommitted }: Thread,
  waiter?: number,
): Flight {
  return { point, uncommitted, number, body, arrived: true, waiter };
}

function replace({ state }: Move, flight: Flight, next: Flight | undefined): void {
  const index = state.flights.findIndex(({ number }) => number === flight.number);
  state.flights = next ? state.flights.with(index, next) : state.flights.toSpliced(index, 1);
}
