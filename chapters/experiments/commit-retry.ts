import {
  applyEffect,
  applyOnce,
  type Handler,
  idOf,
  outboxSender,
  type Protocol,
  type Request,
  receiptFor,
  receipts,
  transaction,
  withReceipts,
} from "lost-reply/simulator";

// #region retryTheEffect
function* retryTheEffect(request: Request): Handler {
  const id = idOf(request);
  if (yield* transaction("look", () => receipts.get(id))) {
    return { status: "deduplicated" };
  }
  for (;;) {
    try {
      return yield* transaction("reserve", function* () {
        const result = yield* applyEffect(request);
        yield* receipts.put(receiptFor(request, result));
        return { status: "applied", result };
      });
    } catch {
      // Wrong: an error does not prove a rollback.
    }
  }
}
// #endregion

// #region retryWithTheCheck
function* retryWithTheCheck(request: Request): Handler {
  for (;;) {
    try {
      return yield* transaction("reserve", () => applyOnce(request));
    } catch {
      // If it did commit, the next attempt finds its receipt.
    }
  }
}
// #endregion

export const commitRetried: Protocol = {
  name: "commit-retried",
  sender: outboxSender,
  receiver: withReceipts(retryTheEffect),
};

export const commitRetriedSafely: Protocol = {
  name: "commit-retried-safely",
  sender: outboxSender,
  receiver: withReceipts(retryWithTheCheck),
};
