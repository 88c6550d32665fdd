// What the playground calls each actor, and what each would do next.
import type { Pending } from "../model/machine/history.ts";
import { ownerOf, transactionUpTo } from "../model/machine/move-record.ts";
import { isInTransaction, lookAhead, type State } from "../model/machine/state.ts";
import type { Actor } from "../model/machine/steps.ts";
import { threadOf } from "../model/machine/threads.ts";
import { ownerName } from "../trace/owners.ts";
import type { Play } from "./play.ts";

export function nameOf({ workers, machine }: Play, state: State, actor: Actor): string {
  const intents = machine.intents.map(({ id }) => id);
  return ownerName(ownerOf(actor, state.chores), { workers, intents });
}

/** The actor's next step, unless it is finished. Inside a transaction, this gives its `begin`. */
export function pendingOf({ machine }: Play, state: State, actor: Actor): Pending | undefined {
  const thread = threadOf(machine, state, actor);
  if (!thread) return undefined;
  const { point } = lookAhead(thread.point, state);
  return isInTransaction(point)
    ? { kind: "begin", name: transactionUpTo(point).name }
    : point.pending;
}
