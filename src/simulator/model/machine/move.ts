// A move is a step while it is being taken. It holds a copy of the state, which the functions in
// the `-moves.ts` files change, and optionally a record of what happened.
import type { Machine } from "./machine.ts";
import type { MoveRecord } from "./move-record.ts";
import { copyOfState, lookAhead, type State, type Thread } from "./state.ts";

export class Move {
  readonly state: { -readonly [Part in keyof State]: State[Part] };

  /** A search gives no `record`, and so builds no events. */
  constructor(
    readonly machine: Machine,
    before: State,
    readonly record?: MoveRecord,
  ) {
    this.state = copyOfState(before);
  }

  /** Takes the generator to its next step, and uses up the fresh ids that it draws on the way. */
  advance(thread: Thread, clockReads?: number): Thread {
    const { point, freshIds } = lookAhead(thread.point, this.state, clockReads);
    this.state.freshIds = freshIds;
    return { point, uncommitted: thread.uncommitted };
  }

  /** The next ids are 9999, 9998 and so on. They have one length, so they fall as text too. */
  letIdsFall(): void {
    this.state.freshIds = -10_000;
    this.record?.emit({ kind: "falling-ids" });
  }

  wait(seconds: number | undefined, how?: { readonly paused: true }): void {
    if (!seconds) return;
    this.state.clock += seconds;
    this.record?.emit({ kind: "wait", seconds, clock: this.state.clock, ...how });
  }
}
