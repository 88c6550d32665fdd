// The warehouse's memory of what it has done, and the statements that receivers share.
import {
  canonicalJson,
  defineTable,
  type Handler,
  type Reply,
  type Request,
  type ReservingReceiver,
  type RowIn,
  transaction,
} from "../language/index.ts";

// #region receipts
export const receipts = defineTable(
  "receipts",
  { tenant: "text", key: "text", parameters: "text", result: "text?" },
  { key: ["tenant", "key"] },
);
// #endregion

type Receipt = RowIn<typeof receipts>;

export function idOf({ tenant, key }: Request): {
  tenant: string;
  key: string;
} {
  return { tenant, key };
}

export function receiptFor(
  request: Request,
  result: string | null = null,
): Receipt {
  const parameters = canonicalJson(request.parameters);
  return { ...idOf(request), parameters, result };
}

// #region answerFrom
export function answerFrom(
  receipt: Receipt | undefined,
  request: Request,
): Reply {
  // The receipt expired between two statements. The sender will retry.
  if (!receipt) return { status: "unknown" };
  return receipt.parameters === canonicalJson(request.parameters)
    ? { status: "deduplicated", result: receipt.result }
    : { status: "mismatch" };
}
// #endregion

// #region lookUpReceipt
export function* lookUpReceipt(request: Request): Handler {
  const receipt = yield* transaction("read receipt", () =>
    receipts.get(idOf(request)),
  );
  if (!receipt) return { status: "absent" };
  const { status, result } = answerFrom(receipt, request);
  if (status === "mismatch") return { status };
  return { status: "committed", result };
}
// #endregion

/** A receiver that keeps receipts, answers lookups from them, and deletes them when they expire. */
export function withReceipts(
  reserve: ReservingReceiver["reserve"],
): ReservingReceiver {
  return {
    tables: [receipts],
    reserve,
    lookup: lookUpReceipt,
    on: {
      "receipt-expiry": () =>
        transaction("delete receipts", () => receipts.delete({})),
    },
  };
}
