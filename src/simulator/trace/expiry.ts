// Where a trace shows that something has expired.
import { isRange } from "../language/rows.ts";
import type { TraceEvent, TransactionEvent } from "./trace.ts";

/** A handler that deletes old rows as part of its other work. */
export function deletesByAge({ statements }: TransactionEvent): boolean {
  return statements.some(
    ({ operation, result }) =>
      operation.op === "delete" && result !== 0 && Object.values(operation.where).some(isRange),
  );
}

export function isExpiry(event: TraceEvent): boolean {
  return event.kind === "transaction" && event.cause?.endsWith("-expiry") === true;
}
