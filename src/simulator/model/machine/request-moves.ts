import type { Reply } from "../../language/messages.ts";
import { asReply } from "../../language/rules.ts";
import type { Point } from "./history.ts";
import type { Move, Transacting } from "./move.ts";
import { type Flight, lookAhead } from "./state.ts";
import { endCall, timeOut } from "./worker-moves.ts";

export function* handle(move: Move, flight: Flight): Transacting<void> {
  let handler = arrive(move, flight);
  if (handler.pending.kind === "begin") {
    handler = yield* move.transact("warehouse", handler, { request: flight.number });
  }
  if (flight.waiter === undefined) goOnAlone(move, { ...flight, arrived: true }, handler);
  else replace(move, flight, { ...flight, handler, arrived: true });
}

export function deliverReply(move: Move, flight: Flight, worker: number): void {
  const body = takeReply(move, flight);
  move.events.push({ kind: "reply", worker, request: flight.number, body });
  endCall(move, worker, body);
}

export function dropReply(move: Move, flight: Flight, worker: number): void {
  const body = takeReply(move, flight);
  move.events.push({ kind: "lost-reply", worker, request: flight.number, body });
}

export function* loseRequest(move: Move, flight: Flight, worker: number): Transacting<void> {
  replace(move, flight, undefined);
  move.events.push({ kind: "lost-request", worker, request: flight.number });
  yield* timeOut(move, worker, flight.number);
}

export function* delayRequest(move: Move, flight: Flight, worker: number): Transacting<void> {
  replace(move, flight, { ...flight, waiter: undefined });
  yield* timeOut(move, worker, flight.number);
}

export function* crashHandler(move: Move, flight: Flight): Transacting<void> {
  const { number: request, body, waiter } = flight;
  if (!flight.arrived) move.events.push({ kind: "receive", request });
  move.events.push({ kind: "receiver-crash", request });
  replace(move, flight, undefined);
  const { on } = move.machine.protocol.receiver;
  const name = `receiver-crash ${JSON.stringify(body)}`;
  yield* move.lapse("warehouse", name, () => on?.["receiver-crash"]?.(body));
  if (waiter !== undefined) yield* timeOut(move, waiter, request);
}

function arrive(move: Move, flight: Flight): Point {
  if (!flight.arrived) move.events.push({ kind: "receive", request: flight.number });
  return move.advance(flight.handler);
}

function takeReply(move: Move, flight: Flight): Reply {
  const handler = arrive(move, flight);
  goOnAlone(move, { ...flight, arrived: true }, handler);
  const { pending } = handler;
  return asReply(pending.kind === "answer" ? pending.reply : "value" in pending && pending.value);
}

/** With nobody waiting, a handler's replies go nowhere, and it is over with its last transaction. */
function goOnAlone(move: Move, flight: Flight, from: Point): void {
  let handler = from;
  while (lookAhead(handler, move.state).point.pending.kind === "answer") {
    handler = move.advance(handler).next();
  }
  const isOver = lookAhead(handler, move.state).point.pending.kind === "return";
  replace(move, flight, isOver ? undefined : { ...flight, handler, waiter: undefined });
}

function replace(move: Move, flight: Flight, next: Flight | undefined): void {
  const { flights } = move.state;
  const index = flights.findIndex(({ number }) => number === flight.number);
  move.state.flights = next ? flights.with(index, next) : flights.toSpliced(index, 1);
}
