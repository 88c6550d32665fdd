// One step in the making: a draft of the next state, and the events that lead to it.
import type { Side } from "../../language/protocol.ts";
import type { Rows } from "../../language/rows.ts";
import { misplaced } from "../../language/rules.ts";
import type { Steps } from "../../language/steps.ts";
import { type Actor, observe, type Statement, type TraceEvent } from "../../trace/trace.ts";
import type { Point } from "./history.ts";
import { lookAhead, type Machine, type State } from "./state.ts";

/** A transaction for the driver to run, from its first statement on, on whatever store it has. */
export interface TransactionOrder {
  readonly side: Side;
  readonly start: Point;
  readonly rows: Rows;
  readonly commit: boolean;
}

export interface TransactionOutcome {
  /** Where the generator stands after its last statement. */
  readonly end: Point;
  readonly statements: readonly Statement[];
  /** The database, read back afterwards. */
  readonly rows: Rows;
}

export type Transacting<T> = Generator<TransactionOrder, T, TransactionOutcome>;

export class Move {
  readonly events: TraceEvent[] = [];
  readonly state: { -readonly [Part in keyof State]: State[Part] };

  constructor(
    readonly machine: Machine,
    before: State,
  ) {
    this.state = { ...before };
  }

  /** Takes the generator to its next step, and uses up the fresh ids that it draws on the way. */
  advance(start: Point): Point {
    const { point, freshIds } = lookAhead(start, this.state);
    this.state.freshIds = freshIds;
    return point;
  }

  /** Runs the transaction that begins at `begin`, and gives the point after its commit. */
  *transact(side: Side, begin: Point, actor: Actor, commit = true): Transacting<Point> {
    if (begin.pending.kind !== "begin") throw misplaced(begin.pending);
    const { name } = begin.pending;
    const { end, statements, rows } = yield {
      side,
      start: begin.next(),
      rows: this.state[side],
      commit,
    };
    if (end.pending.kind !== "commit") throw misplaced(end.pending);
    this.state[side] = rows;
    const seen = observe(this.machine.protocol, side, rows, this.machine.intent.id);
    this.events.push({
      kind: "transaction",
      ...actor,
      name,
      statements,
      committed: commit,
      ...seen,
    });
    return end.next();
  }

  /** Runs, all at once, what the protocol has declared that the passing of time does. */
  *lapse(side: Side, name: string, start: () => Steps<unknown> | undefined): Transacting<void> {
    const root = this.machine.histories.root(name, function* () {
      yield* start() ?? [];
    });
    let point = this.advance(root);
    while (point.pending.kind !== "return") {
      point = this.advance(yield* this.transact(side, point, {}));
    }
  }

  wait(seconds: number | undefined): void {
    if (!seconds) return;
    this.state.clock += seconds;
    this.events.push({ kind: "wait", seconds, clock: this.state.clock });
  }
}
