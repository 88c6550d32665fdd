// What the playground calls each actor, and what each would do next.
import { senderName } from "../language/rules.ts";
import type { Pending } from "../model/machine/history.ts";
import { transactionUpTo } from "../model/machine/move-record.ts";
import { isInTransaction, lookAhead, type State } from "../model/machine/state.ts";
import type { Actor } from "../model/machine/steps.ts";
import { threadOf } from "../model/machine/threads.ts";
import type { Play } from "./play.ts";

export function nameOf({ workers, machine }: Play, actor: Actor): string {
  if ("worker" in actor) return senderName(actor.worker, workers);
  if ("caller" in actor) return `the caller of ${machine.intents[actor.caller - 1]?.id}`;
  return "request" in actor ? "the warehouse" : "the clean-up";
}

/** Nothing, for an actor that is finished. One inside a transaction stands at its `begin`. */
export function pendingOf({ machine }: Play, state: State, actor: Actor): Pending | undefined {
  const thread = threadOf(machine, state, actor);
  if (!thread) return undefined;
  const { point } = lookAhead(thread.point, state);
  return isInTransaction(point)
    ? { kind: "begin", name: transactionUpTo(point).name }
    : point.pending;
}
