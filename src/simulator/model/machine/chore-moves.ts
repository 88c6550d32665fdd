// A protocol's `on` functions. One that meets no lock is over within the step that began it.
import { UsageError } from "../../../common/usage-error.ts";
import type { Side } from "../../language/protocol.ts";
import { misplaced } from "../../language/rules.ts";
import type { Steps } from "../../language/steps.ts";
import { NO_DRAFT } from "../database/draft.ts";
import type { Point } from "./history.ts";
import type { Move } from "./move.ts";
import { lookAhead, type Thread } from "./state.ts";
import { type ExpiryStep, faultOf } from "./steps.ts";
import { choreNumbered } from "./threads.ts";
import { runTransaction } from "./transaction-moves.ts";

type Start = () => Steps<unknown>;

export function expire(move: Move, step: ExpiryStep): void {
  const { sender, receiver } = move.machine.protocol;
  const [side, start]: [Side, Start | undefined] = step.action.startsWith("lease")
    ? ["orchestrator", sender.on?.["lease-expiry"]]
    : ["warehouse", receiver.on?.["receipt-expiry"]];
  // An expiry that does nothing would be reported as tried, and the protocol would look safe.
  if (firstPoint(move, side, start as Start).pending.kind === "return") {
    throw new UsageError(
      `The function for ${faultOf(step)} takes no step. Return its transaction(…), or yield* it.`,
    );
  }
  (step.action.endsWith("begins") ? beginChore : runChore)(move, side, side, start as Start);
}

/** Equal names must mean equal generators. */
export function runChore(move: Move, side: Side, name: string, start: Start): void {
  const chore = beginChore(move, side, name, start);
  let thread = move.advance(choreNumbered(move.state, chore));
  while (thread.point.pending.kind !== "return" && !thread.draft.wait) {
    if (thread.point.pending.kind !== "begin") throw misplaced(thread.point.pending);
    thread = move.advance(runTransaction(move, { chore }, thread));
  }
  carryOnChore(move, chore, thread);
}

export function carryOnChore(move: Move, chore: number, thread: Thread, reads?: number): void {
  const { state } = move;
  const isOver = lookAhead(thread.point, state, reads).point.pending.kind === "return";
  state.chores = isOver
    ? state.chores.filter(({ number }) => number !== chore)
    : state.chores.map((each) => (each.number === chore ? { ...each, ...thread } : each));
}

function firstPoint({ machine }: Move, name: string, start: Start): Point {
  return machine.histories.root(name, function* () {
    yield* start() ?? [];
  });
}

function beginChore(move: Move, side: Side, name: string, start: Start): number {
  const { state } = move;
  const point = firstPoint(move, name, start);
  const number = ++state.choresBegun;
  state.chores = [...state.chores, { point, draft: NO_DRAFT, number, side }];
  return number;
}
