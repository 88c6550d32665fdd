// Looks ahead through one transaction, to find the few places where the explorer must stop: where
// another transaction could change the result (see exposure.ts), and where a failure would lead to
// something new. To stop after every statement would multiply the states.
import { NOTHING_UNCOMMITTED } from "../database/uncommitted.ts";
import type { Point } from "../machine/history.ts";
import type { Machine } from "../machine/machine.ts";
import { FAILURE } from "../machine/rerun.ts";
import { isAboutToReadClock, lookAhead, type State, type Thread } from "../machine/state.ts";
import type { Actor } from "../machine/steps.ts";
import { sideOf, threadOf, uncommittedBeside } from "../machine/threads.ts";
import { firstPointOf } from "../machine/transaction-moves.ts";

/** A place is given as the number of `statement` steps that lead to it. */
export interface Stops {
  /** Whether the rest of the transaction can run now, without a wait. */
  readonly canCommit: boolean;
  /** The first place at which another transaction must get a chance to run. */
  readonly opening: number | undefined;
  /** The place just after the commit, if the clock is read next. A pause can happen there. */
  readonly beforeClock: number | undefined;
  /**
   * The places before the opening at which to try a failure. A place is left out if the protocol
   * would go on exactly as after a failure one statement earlier.
   */
  readonly failures: readonly number[];
}

export function stopsOf(
  machine: Machine,
  state: State,
  actor: Actor,
  mayFail: boolean,
  overlaps: boolean,
): Stops {
  const thread = threadOf(machine, state, actor) as Thread;
  const side = sideOf(state, actor);
  const others = uncommittedBeside(state, side, thread.uncommitted);
  const start = lookAhead(thread.point, state).point;
  const failures: number[] = [];
  let lastFailure = mayFail ? start.next(FAILURE) : undefined;
  let [version, uncommitted] = [state[side], thread.uncommitted];
  let point: Point = firstPointOf({ point: start, uncommitted });
  let opening: number | undefined;
  let taken = 0;
  while (point.pending.kind === "statement") {
    const done = machine.engines[side].execute(
      version,
      uncommitted,
      point.pending.operation,
      others,
    );
    ({ version, uncommitted } = done);
    taken++;
    if (!uncommitted.wait) point = point.next(done.result);
    // A transaction that has only read need not stop before its commit, which changes nothing.
    const isOver = point.pending.kind === "commit" && uncommitted === NOTHING_UNCOMMITTED;
    if (opening === undefined) {
      const isExposed =
        overlaps && !isOver && done.exposure.some((behaviour) => machine.behaviours.has(behaviour));
      if (isExposed) opening = taken;
      else if (mayFail && !uncommitted.wait && point.next(FAILURE) !== lastFailure) {
        lastFailure = point.next(FAILURE);
        failures.push(taken);
      }
    }
    if (uncommitted.wait) return { canCommit: false, opening, beforeClock: undefined, failures };
  }
  const readsClock = isAboutToReadClock(point.next(), state);
  return { canCommit: true, opening, beforeClock: readsClock ? taken + 1 : undefined, failures };
}
