// Repeats the model's transactions on a real database, and fails if a result differs.
import { isDeepStrictEqual } from "node:util";
import type { Side } from "../language/protocol.ts";
import type { OperationResult } from "../language/rows.ts";
import { readableSql } from "../language/sql.ts";
import type { DatabaseCall } from "../model/machine/move-record.ts";
import type { OpenTransaction } from "./stores/open-transaction.ts";

export class Mirror {
  private readonly open = new Map<string, OpenTransaction>();
  /** Statements that were seen to wait. The server lets each go on as soon as it can. */
  private readonly waiting = new Map<string, Promise<OperationResult>>();

  constructor(private readonly begin: (side: Side) => Promise<OpenTransaction>) {}

  async repeat(call: DatabaseCall): Promise<void> {
    const { owner } = call;
    const transaction = this.open.get(owner) ?? (await this.begin(call.side));
    this.open.set(owner, transaction);
    const earlier = this.waiting.get(owner);
    this.waiting.delete(owner);
    if (call.kind !== "statement") {
      this.open.delete(owner);
      return transaction.end(call.kind);
    }
    const running = earlier ?? transaction.execute(call.operation);
    const waits = await transaction.waits?.();
    if (waits) this.waiting.set(owner, running);
    const result = waits ? undefined : await running;
    checkAgreement(readableSql(call.operation), call.result, result);
  }

  async rollBackAll(): Promise<void> {
    await Promise.all([...this.open.values()].map((transaction) => transaction.end("rollback")));
  }
}

export function checkAgreement(what: string, modelled: unknown, real: unknown): void {
  if (isDeepStrictEqual(modelled, real)) return;
  const shown = (value: unknown): string => JSON.stringify(value) ?? "a wait for a lock";
  throw new Error(
    `The database and the model disagree about ${what}\n` +
      `The model has ${shown(modelled)}, and the database ${shown(real)}.`,
  );
}
