// The steps of a caller: the client that submits one intent by running the sender's `record`. After
// a crash or an error it asks again, unless its intent has been recorded.
import type { Intent } from "../../language/messages.ts";
import { isRecorded } from "../../language/observer.ts";
import type { Move } from "./move.ts";
import { lookAhead, type Thread, threadAt } from "./state.ts";
import { rollBack } from "./transaction-moves.ts";

export function carryOnCaller(move: Move, caller: number, thread: Thread, reads?: number): void {
  const { pending } = lookAhead(thread.point, move.state, reads).point;
  if (pending.kind !== "return") setCaller(move, caller, thread);
  else if (pending.value === "try again") askAgain(move, caller);
  else setCaller(move, caller, "finished");
}

export function crashCaller(move: Move, caller: number): void {
  rollBack(move, { caller }, move.state.callers[caller - 1] as Thread);
  move.record?.emit({ kind: "caller-crash", caller });
  askAgain(move, caller);
}

function askAgain(move: Move, caller: number): void {
  const { machine, state } = move;
  const intent = machine.intents[caller - 1] as Intent;
  const isDone = isRecorded(machine.protocol.sender, state.orchestrator.rows, intent.id);
  setCaller(move, caller, isDone ? "finished" : threadAt(machine.callerOf(intent)));
}

function setCaller({ state }: Move, caller: number, next: Thread | "finished"): void {
  state.callers = state.callers.with(caller - 1, next);
}
