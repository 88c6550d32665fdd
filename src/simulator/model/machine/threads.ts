// A thread is a running generator with its open transaction. Workers, requests, callers and chores
// each have one. This file finds an actor's thread, and says whether it waits for a lock.
import type { Side } from "../../language/protocol.ts";
import type { RowOperation } from "../../language/rows.ts";
import type { Execution } from "../database/engine.ts";
import type { Uncommitted } from "../database/uncommitted.ts";
import type { Machine } from "./machine.ts";
import {
  type Chore,
  flightNumbered,
  type State,
  type Thread,
  threadAt,
  threadsInTransaction,
} from "./state.ts";
import type { Actor } from "./steps.ts";

/**
 * An actor's thread, unless it is finished. A worker between passes gets the start of a new one.
 */
export function threadOf(machine: Machine, state: State, actor: Actor): Thread | undefined {
  if ("request" in actor) return flightNumbered(state, actor.request);
  if ("chore" in actor) return choreNumbered(state, actor.chore);
  const current =
    "worker" in actor ? state.workers[actor.worker - 1] : state.callers[actor.caller - 1];
  if (typeof current !== "string") return current;
  if (current === "finished" || !("worker" in actor)) return undefined;
  return threadAt(
    machine.passOf(actor.worker, current === "asked", state.renames[actor.worker - 1]),
  );
}

export function choreNumbered({ chores }: State, chore: number): Chore {
  return chores.find(({ number }) => number === chore) as Chore;
}

export function sideOf(state: State, actor: Actor): Side {
  if ("chore" in actor) return choreNumbered(state, actor.chore).side;
  return "request" in actor ? "warehouse" : "orchestrator";
}

/**
 * The open transactions of the other threads on this side. Comparing by identity is safe: equal
 * contents share one object, but no two transactions can hold the same lock.
 */
export function uncommittedBeside(state: State, side: Side, own: Uncommitted): Uncommitted[] {
  const others: Uncommitted[] = [];
  for (const { uncommitted } of threadsInTransaction(state, side))
    if (uncommitted !== own) others.push(uncommitted);
  return others;
}

/** Whether its statement waits for a lock that is still held. */
export function isBlocked(machine: Machine, state: State, side: Side, thread: Thread): boolean {
  return (
    thread.uncommitted.wait !== undefined &&
    retry(machine, state, side, thread).uncommitted === thread.uncommitted
  );
}

/** Whether it waits for a transaction that waits, perhaps through others, for it. */
export function isDeadlocked(machine: Machine, state: State, side: Side, thread: Thread): boolean {
  const threads = threadsInTransaction(state, side);
  let waiter: Thread | undefined = thread;
  for (const _ of threads) {
    if (!waiter || !isBlocked(machine, state, side, waiter)) return false;
    const row: string = waiter.uncommitted.wait?.rest[0] ?? "";
    waiter = threads.find(({ uncommitted }) => row in uncommitted.locks);
    if (waiter?.uncommitted === thread.uncommitted) return true;
  }
  return false;
}

function retry(
  machine: Machine,
  state: State,
  side: Side,
  { point, uncommitted }: Thread,
): Execution {
  const { operation } = point.pending as { operation: RowOperation };
  const others = uncommittedBeside(state, side, uncommitted);
  return machine.engines[side].execute(state[side], uncommitted, operation, others);
}
