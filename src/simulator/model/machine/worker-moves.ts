import { type Reply, UNKNOWN } from "../../language/messages.ts";
import { asOutcome, handlerFor, workerName } from "../../language/rules.ts";
import type { Point } from "./history.ts";
import type { Move, Transacting } from "./move.ts";
import { betweenPasses, lookAhead, pointOf, type WorkerState } from "./state.ts";

/** The worker's next step of its own: a transaction, a request, or the end of an empty pass. */
export function* stepWorker(move: Move, worker: number): Transacting<void> {
  const point = nextStepOf(move, worker);
  const { pending } = point;
  if (pending.kind === "return") return carryOn(move, worker, point);
  if (pending.kind !== "call") {
    return carryOn(move, worker, yield* move.transact("orchestrator", point, { worker }));
  }
  const { histories, protocol } = move.machine;
  const body = pending.request;
  const number = ++move.state.requestsSent;
  const handler = histories.root(JSON.stringify(body), () => handlerFor(protocol.receiver, body));
  move.state.flights = [
    ...move.state.flights,
    { number, body, handler, arrived: false, waiter: worker },
  ];
  move.events.push({ kind: "send", worker, request: number, body });
  setWorker(move, worker, point);
}

export function* rollBackTransaction(move: Move, worker: number): Transacting<void> {
  yield* move.transact("orchestrator", nextStepOf(move, worker), { worker }, false);
}

export function* crashWorker(move: Move, worker: number): Transacting<void> {
  move.events.push({ kind: "crash", worker });
  yield* workerLapse(move, "crash", worker);
  awaitNextPass(move, worker);
}

export function* timeOut(move: Move, worker: number, request: number): Transacting<void> {
  move.events.push({ kind: "timeout", worker, request });
  yield* workerLapse(move, "timeout", worker);
  endCall(move, worker, UNKNOWN);
}

export function endCall(move: Move, worker: number, reply: Reply): void {
  carryOn(move, worker, (move.state.workers[worker - 1] as Point).next(reply));
}

function workerLapse(move: Move, cause: "crash" | "timeout", worker: number): Transacting<void> {
  const { on } = move.machine.protocol.sender;
  return move.lapse("orchestrator", `${cause} ${worker}`, () => on?.[cause]?.(workerName(worker)));
}

function nextStepOf(move: Move, worker: number): Point {
  if (typeof move.state.workers[worker - 1] === "string")
    move.events.push({ kind: "pass", worker });
  return move.advance(pointOf(move.machine, move.state, worker) as Point);
}

/** A pass with no step left ends at once. Otherwise the clock is read when the step is taken. */
function carryOn(move: Move, worker: number, point: Point): void {
  const { pending } = lookAhead(point, move.state).point;
  if (pending.kind !== "return") {
    setWorker(move, worker, point);
    return;
  }
  const outcome = asOutcome(pending.value);
  move.events.push({ kind: "finish", worker, outcome });
  if (outcome === "finished") setWorker(move, worker, "finished");
  else awaitNextPass(move, worker);
}

function awaitNextPass(move: Move, worker: number): void {
  setWorker(move, worker, betweenPasses(move.machine, move.state.orchestrator));
  move.wait(move.machine.protocol.sender.retryDelaySeconds);
}

function setWorker(move: Move, worker: number, next: WorkerState): void {
  move.state.workers = move.state.workers.with(worker - 1, next);
}
