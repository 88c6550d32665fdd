import type { Side } from "../language/protocol.ts";
import { ownerName } from "../trace/owners.ts";
import type { StatementEvent, Trace } from "../trace/trace.ts";

interface OpenTransaction {
  readonly state: "open" | "waiting";
  readonly text: string;
}

/** The transactions on one database that have begun, and have not ended, when the trace ends. */
export function openTransactions(trace: Trace, side: Side): OpenTransaction[] {
  const open = new Map<string, StatementEvent>();
  for (const event of trace.events) {
    if (!("side" in event) || event.side !== side) continue;
    const owner = event.request ? `request ${event.request}` : ownerName(event, trace);
    const name = `“${event.name}” of ${owner}`;
    if (event.kind === "statement") open.set(name, event);
    else open.delete(name);
  }
  return [...open].map(([name, { waits, operation }]) =>
    // With no other transaction left, the lock is free.
    waits && open.size > 1
      ? { state: "waiting", text: `${name} waits for a lock in ${operation.table}.` }
      : { state: "open", text: `${name} has not committed.` },
  );
}
