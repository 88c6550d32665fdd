// The steps of a worker, which is one process of the sender. It runs one pass after another until a
// pass returns "finished", and starts again after a crash.
import { type Reply, type Request, UNKNOWN } from "../../language/messages.ts";
import { asOutcome, workerName } from "../../language/rules.ts";
import { NOTHING_UNCOMMITTED } from "../database/uncommitted.ts";
import { runChore } from "./chore-moves.ts";
import type { Move } from "./move.ts";
import {
  isFinished,
  lookAhead,
  type RunningPass,
  type Thread,
  threadAt,
  type WorkerState,
} from "./state.ts";
import { threadOf } from "./threads.ts";
import { rollBack } from "./transaction-moves.ts";

/** The worker's thread. If it is between passes, a new one starts. */
export function enterPass(move: Move, worker: number): Thread {
  const current = move.state.workers[worker - 1] as WorkerState;
  if (typeof current !== "string") return current;
  move.record?.emit({ kind: "pass", worker });
  return threadOf(move.machine, move.state, { worker }) as Thread;
}

/** The worker starts after another has recorded the intent, so it is not handed the intent. */
export function startLate(move: Move, worker: number): void {
  setWorker(move, worker, "idle");
}

export function send(move: Move, worker: number): void {
  const thread = move.advance(enterPass(move, worker));
  dispatch(move, worker, (thread.point.pending as { request: Request }).request);
  keepRunning(move, worker, thread);
}

/** Puts a request on its way, for the worker to wait for. */
export function dispatch(move: Move, worker: number, body: Request, repeats?: number): void {
  const { state, machine } = move;
  const number = ++state.requestsSent;
  const point = machine.handlerOf(body);
  const flight = {
    point,
    uncommitted: NOTHING_UNCOMMITTED,
    number,
    body,
    arrived: false,
    waiter: worker,
  };
  state.flights = [...state.flights, flight];
  move.record?.emit({ kind: "send", worker, request: number, body, ...(repeats && { repeats }) });
}

export function crashWorker(move: Move, worker: number, getsNewName = false): void {
  const current = move.state.workers[worker - 1] as WorkerState;
  if (typeof current !== "string") rollBack(move, { worker }, current);
  setWorker(move, worker, "idle");
  const renames = (move.state.renames[worker - 1] ?? 0) + 1;
  const newName = getsNewName && { newName: workerName(worker, renames) };
  move.record?.emit({ kind: "crash", worker, ...newName });
  runHook(move, "crash", worker);
  if (getsNewName) move.state.renames = move.state.renames.with(worker - 1, renames);
  awaitNextPass(move, worker);
}

export function timeOut(move: Move, worker: number, request: number): void {
  move.record?.emit({ kind: "timeout", worker, request });
  runHook(move, "timeout", worker);
  endCall(move, worker, UNKNOWN);
}

export function endCall(move: Move, worker: number, reply: Reply): void {
  const { point } = move.state.workers[worker - 1] as RunningPass;
  carryOnPass(move, worker, threadAt(point.next(reply)));
}

/**
 * Stores the pass in the state, or ends it if it has no step left. A pass that goes on reads the
 * clock only when it takes its next step, so that time can pass before then.
 */
export function carryOnPass(move: Move, worker: number, thread: Thread, reads?: number): void {
  const { pending } = lookAhead(thread.point, move.state, reads).point;
  if (pending.kind !== "return") {
    keepRunning(move, worker, thread);
    return;
  }
  const returned = asOutcome(pending.value);
  const outcome = isEarly(move, worker) ? "try again" : returned;
  move.record?.emit({ kind: "finish", worker, outcome });
  if (returned === "try again") awaitNextPass(move, worker);
  else setWorker(move, worker, outcome === "finished" ? "finished" : "idle");
}

function keepRunning(move: Move, worker: number, { point, uncommitted }: Thread): void {
  setWorker(move, worker, { point, uncommitted, isEarly: isEarly(move, worker) });
}

function isEarly({ state }: Move, worker: number): boolean {
  const current = state.workers[worker - 1] as WorkerState;
  return typeof current === "string" ? !state.callers.every(isFinished) : current.isEarly;
}

function runHook(move: Move, cause: "crash" | "timeout", worker: number): void {
  const hook = move.machine.hooks[cause];
  if (!hook) return;
  const name = workerName(worker, move.state.renames[worker - 1]);
  runChore(move, cause, `${cause} ${name}`, () => hook(name));
}

function awaitNextPass(move: Move, worker: number): void {
  setWorker(move, worker, move.machine.betweenPasses(move.state.orchestrator));
  move.wait(move.machine.retryDelaySeconds);
}

function setWorker({ state }: Move, worker: number, next: WorkerState): void {
  state.workers = state.workers.with(worker - 1, next);
}
