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

/** A transaction with no owner is an expiry, unless it follows a crash or a timeout. */
export function isExpiry(events: readonly TraceEvent[], index: number): boolean {
  const cause = events.slice(0, index).findLast((event) => !isNobodys(event))?.kind ?? "";
  return isNobodys(events[index]) && !["crash", "receiver-crash", "timeout"].includes(cause);
}

function isNobodys(event: TraceEvent | undefined): boolean {
  return event?.kind === "transaction" && !(event.worker ?? event.request ?? event.caller);
}
