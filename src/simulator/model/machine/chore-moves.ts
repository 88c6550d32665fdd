// The steps of a chore (see `Chore` in state.ts). A chore normally runs to its end within the step
// that starts it. It stays in the state only if it has to wait for a lock, or if a `-begins` step
// has started it.
import { UsageError } from "../../../common/errors.ts";
import { misplaced } from "../../language/rules.ts";
import type { Steps } from "../../language/steps.ts";
import { type Cause, SIDE_OF_CAUSE } from "../../trace/trace.ts";
import { NOTHING_UNCOMMITTED } from "../database/uncommitted.ts";
import type { Point } from "./history.ts";
import type { Move } from "./move.ts";
import { type Chore, lookAhead, type Thread } from "./state.ts";
import type { ExpiryStep } from "./steps.ts";
import { choreNumbered } from "./threads.ts";
import { runTransaction } from "./transaction-moves.ts";

type Start = () => Steps<unknown>;

export function expire(move: Move, step: ExpiryStep): void {
  const cause = step.action.startsWith("lease") ? "lease-expiry" : "receipt-expiry";
  const start = move.machine.hooks[cause] as Start;
  // An expiry that does nothing would be reported as tried, and the protocol would look safe.
  if (firstPoint(move, cause, start).pending.kind === "return") {
    throw new UsageError(
      `The function for ${cause} takes no step. Return its transaction(…), or yield* it.`,
    );
  }
  (step.action.endsWith("begins") ? beginChore : runChore)(move, cause, cause, start);
}

/** Runs a chore until it ends or waits. Runs are cached by `name`, so it must identify `start`. */
export function runChore(move: Move, cause: Cause, name: string, start: Start): void {
  const chore = beginChore(move, cause, name, start);
  let thread = move.advance(choreNumbered(move.state, chore));
  while (thread.point.pending.kind !== "return" && !thread.uncommitted.wait) {
    if (thread.point.pending.kind !== "begin") throw misplaced(thread.point.pending);
    thread = move.advance(runTransaction(move, { chore }, thread));
  }
  carryOnChore(move, chore, thread);
}

export function carryOnChore(move: Move, chore: number, thread: Thread, reads?: number): void {
  const { state } = move;
  const { point, uncommitted } = thread;
  const isOver = lookAhead(point, state, reads).point.pending.kind === "return";
  const index = state.chores.findIndex(({ number }) => number === chore);
  const { side, cause } = state.chores[index] as Chore;
  state.chores = isOver
    ? state.chores.toSpliced(index, 1)
    : state.chores.with(index, { point, uncommitted, number: chore, side, cause });
}

function firstPoint({ machine }: Move, name: string, start: Start): Point {
  return machine.histories.root(name, function* () {
    yield* start() ?? [];
  });
}

function beginChore(move: Move, cause: Cause, name: string, start: Start): number {
  const { state } = move;
  const point = firstPoint(move, name, start);
  const number = ++state.choresBegun;
  const chore = {
    point,
    uncommitted: NOTHING_UNCOMMITTED,
    number,
    side: SIDE_OF_CAUSE[cause],
    cause,
  };
  state.chores = [...state.chores, chore];
  move.record?.begin(chore);
  return number;
}
