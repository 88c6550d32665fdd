// Three ways to keep a receipt and still get it wrong: each uses two transactions where one is needed.
import {
  applyEffect,
  type Handler,
  type Request,
  type ReservingReceiver,
  transaction,
} from "../language/index.ts";
import {
  answerFrom,
  idOf,
  receiptFor,
  receipts,
  withReceipts,
} from "./receipts.ts";
import { applyAndStore } from "./receivers.ts";

// #region receiptFirst
function* receiptFirst(request: Request): Handler {
  const earlier = yield* transaction("receipt", function* () {
    if (yield* receipts.insert(receiptFor(request))) return undefined;
    return answerFrom(yield* receipts.get(idOf(request)), request);
  });
  if (earlier) return earlier;
  return yield* transaction("effect", function* () {
    const result = yield* applyEffect(request);
    yield* receipts.update(idOf(request), { result });
    return { status: "applied", result };
  });
}
// #endregion

// #region effectFirst
function* effectFirst(request: Request): Handler {
  const reply = yield* transaction("check and effect", function* () {
    const receipt = yield* receipts.get(idOf(request));
    if (receipt) return answerFrom(receipt, request);
    return { status: "applied", result: yield* applyEffect(request) };
  });
  if (reply.status !== "applied") return reply;
  yield* transaction("receipt", () =>
    receipts.insert(receiptFor(request, reply.result)),
  );
  return reply;
}
// #endregion

// #region checkThenAct
function* checkThenAct(request: Request): Handler {
  // This read commits alone, so no lock is held after it.
  const receipt = yield* transaction("check for receipt", () =>
    receipts.get(idOf(request)),
  );
  if (receipt) return answerFrom(receipt, request);
  return yield* transaction("effect and receipt", () =>
    applyAndStore(request),
  );
}
// #endregion

export const receiptFirstReceiver: ReservingReceiver =
  withReceipts(receiptFirst);
export const effectFirstReceiver: ReservingReceiver =
  withReceipts(effectFirst);
export const checkThenActReceiver: ReservingReceiver =
  withReceipts(checkThenAct);
