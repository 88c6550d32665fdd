// The steps inside a transaction, for any actor. Each returns the thread as it stands afterwards,
// and transition.ts stores that in the state.
import type { Side } from "../../language/protocol.ts";
import type { Failure } from "../../trace/trace.ts";
import { NOTHING_UNCOMMITTED, type Uncommitted } from "../database/uncommitted.ts";
import type { Point } from "./history.ts";
import type { Move } from "./move.ts";
import { FAILURE } from "./rerun.ts";
import { isInTransaction, type Thread, threadAt } from "./state.ts";
import type { Actor } from "./steps.ts";
import { sideOf, uncommittedBeside } from "./threads.ts";

/**
 * Runs the rest of the transaction and commits it, unless a statement has to wait. With `losesReply`,
 * the commit works and the protocol gets an exception.
 */
export function runTransaction(move: Move, actor: Actor, from: Thread, losesReply = false): Thread {
  const side = sideOf(move.state, actor);
  const thread = runStatements(move, side, actor, from, Infinity);
  if (thread.uncommitted.wait) return thread;
  const { state } = move;
  const { point, uncommitted } = thread;
  state[side] = move.machine.engines[side].commit(state[side], uncommitted);
  if (uncommitted !== NOTHING_UNCOMMITTED) tellWaiters(move, side, uncommitted);
  move.record?.end(
    side,
    actor,
    point,
    state[side].rows,
    losesReply ? "lost-commit-reply" : "commit",
  );
  return threadAt(point.next(losesReply ? FAILURE : undefined));
}

/** Runs one statement and leaves the transaction open. With none left, it commits. */
export function runStatement(move: Move, actor: Actor, from: Thread): Thread {
  const isOver = firstPointOf(from).pending.kind === "commit";
  if (isOver) return runTransaction(move, actor, from);
  return runStatements(move, sideOf(move.state, actor), actor, from, 1);
}

/** Runs as much of the transaction as it can, and rolls that back. */
export function runAndRollBack(move: Move, actor: Actor, from: Thread): void {
  const side = sideOf(move.state, actor);
  const before = move.state[side];
  const thread = runStatements(move, side, actor, from, Infinity);
  if (!move.machine.leavesGaps) move.state[side] = before;
  rollBack(move, actor, thread);
}

/** The database rolls back, and the protocol gets an exception. */
export function fail(move: Move, actor: Actor, { point }: Thread, how: Failure): Thread {
  const side = sideOf(move.state, actor);
  move.record?.end(side, actor, point, move.state[side].rows, how);
  return threadAt(point.next(FAILURE));
}

/**
 * Records the rollback of a thread that dies. Locks are part of a thread, so they are released when
 * it is taken out of the state.
 */
export function rollBack(move: Move, actor: Actor, { point }: Thread): void {
  if (!move.record || !isInTransaction(point)) return;
  const side = sideOf(move.state, actor);
  move.record.end(side, actor, point, move.state[side].rows, "stop");
}

export function firstPointOf({ point }: Thread): Point {
  return point.pending.kind === "begin" ? point.next() : point;
}

function runStatements(move: Move, side: Side, actor: Actor, from: Thread, most: number): Thread {
  const { state, record } = move;
  const engine = move.machine.engines[side];
  const others = uncommittedBeside(state, side, from.uncommitted);
  let point = firstPointOf(from);
  let { uncommitted } = from;
  for (let left = most; left > 0 && point.pending.kind === "statement"; left--) {
    const { operation } = point.pending;
    const done = engine.execute(state[side], uncommitted, operation, others);
    state[side] = done.version;
    uncommitted = done.uncommitted;
    record?.call(side, actor, operation, done.result);
    if (most === 1 || uncommitted.wait) record?.statement(side, actor, point, done.result);
    if (uncommitted.wait) break;
    point = point.next(done.result);
  }
  return { point, uncommitted };
}

/** After a commit, statements that wait for a lock must forget the rows that it has deleted. */
function tellWaiters({ state, machine }: Move, side: Side, committed: Uncommitted): void {
  const engine = machine.engines[side];
  if (!uncommittedBeside(state, side, committed).some(({ wait }) => wait)) return;
  const tell = <T extends Thread | string>(thread: T): T =>
    typeof thread === "string"
      ? thread
      : ({
          ...(thread as Thread),
          uncommitted: engine.afterCommitOf(committed, thread.uncommitted),
        } as T);
  state.chores = state.chores.map((chore) => (chore.side === side ? tell(chore) : chore));
  if (side === "warehouse") state.flights = state.flights.map(tell);
  else [state.workers, state.callers] = [state.workers.map(tell), state.callers.map(tell)];
}
