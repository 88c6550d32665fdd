// A lifetime for each receipt, added around the receiver so that its code stays as it is.

import type { Store } from "../../driver/store.ts";
import { defineTable, type Protocol, type Steps, transaction } from "../../language/index.ts";
import { receipts } from "../../protocols/receipts.ts";

const expiries = defineTable(
  "receipt_expiries",
  { tenant: "text", key: "text", expires_ms: "integer" },
  { key: ["tenant", "key"] },
);

/** Few enough for one transaction to stay within the driver's limit on statements. */
const BATCH = 200;

export function keepsReceipts({ receiver }: Protocol): boolean {
  return receiver.tables.includes(receipts);
}

/** The protocol, with the one table more that the service needs. */
export function withExpiries(protocol: Protocol): Protocol {
  const { receiver } = protocol;
  return { ...protocol, receiver: { ...receiver, tables: [...receiver.tables, expiries] } };
}

/** A store that notes when a receipt expires, in the very transaction that writes the receipt. */
export function stampingReceipts(store: Store, expiresMs: () => number): Store {
  return {
    close: () => store.close(),
    transaction: (body) =>
      store.transaction((execute) =>
        body(async (operation) => {
          const result = await execute(operation);
          if (operation.table === receipts.name && "row" in operation && result) {
            const { tenant = null, key = null } = operation.row;
            const row = { tenant, key, expires_ms: expiresMs() };
            await execute({ op: "put", table: expiries.name, row, key: expiries.key });
          }
          return result;
        }),
      ),
  };
}

/** Deletes the receipts whose time is up: all of them, or only the one that is named. */
export function* expireReceipts(
  nowMs: number,
  only: { tenant?: string; key?: string } = {},
): Steps<{ more: boolean }> {
  return yield* transaction("delete receipts", function* () {
    const due = yield* expiries.select({ ...only, expires_ms: { below: nowMs } });
    for (const { tenant, key } of due.slice(0, BATCH)) {
      yield* receipts.delete({ tenant, key });
      yield* expiries.delete({ tenant, key });
    }
    return { more: due.length > BATCH };
  });
}
