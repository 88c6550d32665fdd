import {
  applyEffect,
  type Handler,
  type Reply,
  type Request,
  type ReservingReceiver,
  type Statements,
  transaction,
} from "../language/index.ts";
import {
  answerFrom,
  idOf,
  receiptFor,
  receipts,
  withReceipts,
} from "./receipts.ts";

// #region applyEveryRequest
function* applyEveryRequest(request: Request): Handler {
  const result = yield* transaction("effect", () =>
    applyEffect(request),
  );
  return { status: "applied", result };
}
// #endregion

// #region applyAndRemember
function* applyAndRemember(request: Request): Handler {
  return yield* transaction("effect and receipt", () =>
    applyAndStore(request),
  );
}
// #endregion

// #region applyAndStore
export function* applyAndStore(request: Request): Statements<Reply> {
  const result = yield* applyEffect(request);
  yield* receipts.put(receiptFor(request, result));
  return { status: "applied", result };
}
// #endregion

// #region applyAtomically
function* applyAtomically(request: Request): Handler {
  return yield* transaction("receipt and effect", () =>
    applyOnce(request),
  );
}
// #endregion

// #region applyOnce
export function* applyOnce(request: Request): Statements<Reply> {
  const isNew = yield* receipts.insert(receiptFor(request));
  if (!isNew) {
    return answerFrom(yield* receipts.get(idOf(request)), request);
  }
  const result = yield* applyEffect(request);
  yield* receipts.update(idOf(request), { result });
  return { status: "applied", result };
}
// #endregion

export const plainReceiver: ReservingReceiver = {
  tables: [],
  reserve: applyEveryRequest,
};
export const rememberingReceiver: ReservingReceiver =
  withReceipts(applyAndRemember);
export const atomicReceiver: ReservingReceiver =
  withReceipts(applyAtomically);
