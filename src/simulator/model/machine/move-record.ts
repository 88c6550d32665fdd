// Collects what happens during one step: the events for the trace, and the database calls that
// `replay` repeats on a real store.
import type { Protocol, Side } from "../../language/protocol.ts";
import type { OperationResult, RowOperation, Rows } from "../../language/rows.ts";
import { observe } from "../../trace/observe.ts";
import type { Failure, Statement, TraceEvent, TransactionOwner } from "../../trace/trace.ts";
import type { Past, Point } from "./history.ts";
import type { Chore } from "./state.ts";
import { type Actor, describeActor } from "./steps.ts";

/** What a transaction asked of its database, for `replay` to ask of a real one. */
export type DatabaseCall = { readonly side: Side; readonly owner: string } & (
  | { readonly kind: "commit" | "rollback" }
  /** A statement with no result is waiting for a lock. It is listed again when it goes on. */
  | {
      readonly kind: "statement";
      readonly operation: RowOperation;
      readonly result?: OperationResult;
    }
);

/** What happened during a step. */
export class MoveRecord {
  readonly events: TraceEvent[] = [];
  readonly calls: DatabaseCall[] = [];

  constructor(
    private readonly protocol: Protocol,
    /** The chores of the state before the step, and those that begin during it. */
    private chores: readonly Chore[],
  ) {}

  begin(chore: Chore): void {
    this.chores = [...this.chores, chore];
  }

  readClock(actor: Actor, clock: number): void {
    this.emit({ kind: "read-clock", ...ownerOf(actor, this.chores), clock });
  }

  emit(event: TraceEvent): void {
    this.events.push(event);
  }

  call(side: Side, actor: Actor, operation: RowOperation, result?: OperationResult): void {
    this.calls.push({ kind: "statement", side, owner: describeActor(actor), operation, result });
  }

  /** The statement at this point ran, or began to wait, and its transaction stays open. */
  statement(side: Side, actor: Actor, point: Point, result: OperationResult | undefined): void {
    const { operation } = point.pending as { operation: RowOperation };
    const { name } = transactionUpTo(point);
    const outcome = result === undefined ? { waits: true as const } : { result };
    const owner = ownerOf(actor, this.chores);
    this.emit({ kind: "statement", ...owner, side, name, operation, ...outcome });
  }

  end(side: Side, actor: Actor, point: Point, rows: Rows, how: "commit" | "stop" | Failure): void {
    const committed = how === "commit" || how === "lost-commit-reply";
    this.calls.push({ kind: committed ? "commit" : "rollback", side, owner: describeActor(actor) });
    this.emit({
      kind: "transaction",
      ...ownerOf(actor, this.chores),
      ...transactionUpTo(point),
      committed,
      ...(how !== "commit" && how !== "stop" && { failure: how }),
      ...observe(this.protocol, side, rows),
    });
  }
}

export function ownerOf(actor: Actor, chores: readonly Chore[]): TransactionOwner {
  if ("worker" in actor) return { worker: actor.worker };
  if ("request" in actor) return { request: actor.request };
  if ("caller" in actor) return { caller: actor.caller };
  return { cause: chores.find(({ number }) => number === actor.chore)?.cause };
}

/** The transaction that a point is in or at the start of, with the statements that have run. */
export function transactionUpTo(last: Point): { name: string; statements: Statement[] } {
  const statements: Statement[] = [];
  let point = last;
  while (point.pending.kind !== "begin") {
    const { point: earlier, result } = point.past as Past;
    if (earlier.pending.kind === "statement") {
      statements.unshift({
        operation: earlier.pending.operation,
        result: result as OperationResult,
      });
    }
    point = earlier;
  }
  return { name: point.pending.name, statements };
}
