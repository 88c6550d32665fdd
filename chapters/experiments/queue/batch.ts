import {
  applyOnce,
  batchOf,
  call,
  type Handler,
  isFinal,
  type Pass,
  type Protocol,
  type Reply,
  type Request,
  receipts,
  transaction,
} from "lost-reply/simulator";
import {
  findPending,
  intentOf,
  mark,
  requestFor,
  sender,
} from "./messages.ts";

// #region reserveEachItem
function* reserveEachItem(request: Request): Handler {
  const items: Reply[] = [];
  for (const item of request.items ?? []) {
    try {
      items.push(yield* transaction("reserve", () => applyOnce(item)));
    } catch {
      items.push({ status: "error" });
    }
  }
  return { status: "ok", items };
}
// #endregion

// #region settleAll
function* settleAll(): Pass {
  const rows = yield* findPending();
  if (rows.length === 0) return "finished";
  const reply = yield* call(batchOf(rows.map(requestFor)));
  if (reply.status !== "ok") return "try again";
  for (const row of rows) yield* mark(row, "done");
  return "finished";
}
// #endregion

// #region settleEach
function* settleEach(): Pass {
  const rows = yield* findPending();
  if (rows.length === 0) return "finished";
  const reply = yield* call(batchOf(rows.map(requestFor)));
  for (const [index, row] of rows.entries()) {
    const item = reply.items?.[index];
    if (item && isFinal(item)) yield* mark(row, "done");
  }
  return "try again";
}
// #endregion

export const batchBroken: Protocol = {
  name: "queue-batch",
  intents: [
    intentOf("a", { part: "bearing" }),
    { ...intentOf("b", { part: "seal" }), after: "a" },
  ],
  sender: { ...sender, pass: settleAll },
  receiver: {
    tables: [receipts],
    handlers: { batch: reserveEachItem },
  },
};

export const batchRepaired: Protocol = {
  ...batchBroken,
  name: "queue-batch-repaired",
  sender: { ...sender, pass: settleEach },
};
