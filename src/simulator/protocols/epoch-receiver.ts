import {
  applyEffect,
  defineTable,
  type Handler,
  type Request,
  type ReservingReceiver,
  type Statements,
  type Steps,
  transaction,
} from "../language/index.ts";
import { answerFrom, idOf, receiptFor, receipts } from "./receipts.ts";

const closedEpochs = defineTable(
  "closed_epochs",
  { epoch: "integer" },
  { key: ["epoch"] },
);

/** A key names its epoch after an @. One that does not belongs to the first. */
function epochOf(key: string): number {
  return Number(/@(\d+)$/.exec(key)?.[1] ?? 1);
}

function* openEpoch(): Statements<number> {
  return (yield* closedEpochs.select({})).length + 1;
}

export function* isInOpenEpoch(request: Request): Statements<boolean> {
  return epochOf(request.key) === (yield* openEpoch());
}

// #region applyInOpenEpoch
function* applyInOpenEpoch(request: Request): Handler {
  const id = idOf(request);
  return yield* transaction("receipt and effect", function* () {
    if (!(yield* isInOpenEpoch(request))) return { status: "expired" };
    const isNew = yield* receipts.insert(receiptFor(request));
    if (!isNew) return answerFrom(yield* receipts.get(id), request);
    // If the key is new only because its epoch has just been closed,
    // a check that comes after the insert is sure to see that.
    if (!(yield* isInOpenEpoch(request))) {
      yield* receipts.delete(id);
      return { status: "expired" };
    }
    const result = yield* applyEffect(request);
    yield* receipts.update(id, { result });
    return { status: "applied", result };
  });
}
// #endregion

// #region closeEpoch
function* closeEpoch(): Steps<void> {
  yield* transaction("close epoch", function* () {
    yield* closedEpochs.insert({ epoch: yield* openEpoch() });
    yield* receipts.delete({});
  });
}
// #endregion

export const epochReceiver: ReservingReceiver = {
  tables: [receipts, closedEpochs],
  reserve: applyInOpenEpoch,
  on: { "receipt-expiry": closeEpoch },
};
