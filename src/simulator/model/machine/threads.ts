// What a worker, a handler, a caller and a chore have in common: a generator, and a database.
import type { Side } from "../../language/protocol.ts";
import type { RowOperation } from "../../language/rows.ts";
import type { Draft } from "../database/draft.ts";
import type { Execution } from "../database/engine.ts";
import type { Machine } from "./machine.ts";
import {
  type Chore,
  flightNumbered,
  type State,
  type Thread,
  threadAt,
  threadsWithDrafts,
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

/** No two transactions hold one lock, so a draft with a lock belongs to one thread alone. */
export function draftsBeside(state: State, side: Side, own: Draft): Draft[] {
  const drafts: Draft[] = [];
  for (const { draft } of threadsWithDrafts(state, side)) if (draft !== own) drafts.push(draft);
  return drafts;
}

/** Whether its statement waits for a lock that is still held. */
export function isBlocked(machine: Machine, state: State, side: Side, thread: Thread): boolean {
  return (
    thread.draft.wait !== undefined && retry(machine, state, side, thread).draft === thread.draft
  );
}

/** Whether it waits for a transaction that waits, perhaps through others, for it. */
export function isDeadlocked(machine: Machine, state: State, side: Side, thread: Thread): boolean {
  const threads = threadsWithDrafts(state, side);
  let waiter: Thread | undefined = thread;
  for (const _ of threads) {
    if (!waiter || !isBlocked(machine, state, side, waiter)) return false;
    const row: string = waiter.draft.wait?.rest[0] ?? "";
    waiter = threads.find(({ draft }) => row in draft.locks);
    if (waiter?.draft === thread.draft) return true;
  }
  return false;
}

function retry(machine: Machine, state: State, side: Side, { point, draft }: Thread): Execution {
  const { operation } = point.pending as { operation: RowOperation };
  const others = draftsBeside(state, side, draft);
  return machine.engines[side].execute(state[side], draft, operation, others);
}
