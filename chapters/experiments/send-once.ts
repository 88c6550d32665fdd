// For a warehouse that cannot deduplicate: one attempt, and an honest "unknown" if it goes quiet.
import {
  call,
  isFinal,
  type Job,
  lookup,
  outbox,
  outboxSender,
  type Pass,
  type Protocol,
  plainReceiver,
  recordIntent,
  rememberingReceiver,
  reserve,
  settle,
  transaction,
} from "lost-reply/simulator";

function sendOnce(canLookUp: boolean): Protocol {
  // #region sendAtMostOnce
  function* sendAtMostOnce(job: Job): Pass {
    const row = yield* transaction("use the one attempt", function* () {
      const stored = yield* recordIntent(job);
      const pending = { intent: job.intentId, status: "pending" };
      yield* outbox.update(pending, { status: "unknown" });
      return stored;
    });
    if (!row || row.status === "done") return "finished";
    const isFirst = row.status === "pending";
    if (!isFirst && !canLookUp) return "finished";
    const reply = yield* call(isFirst ? reserve(row) : lookup(row));
    if (["unknown", "error"].includes(reply.status)) return "try again";
    if (isFinal(reply)) {
      yield* transaction("record outcome", () => settle(row, reply));
    }
    return "finished";
  }
  // #endregion
  return {
    name: canLookUp ? "send-once-then-look" : "send-once",
    sender: { ...outboxSender, pass: sendAtMostOnce },
    receiver: canLookUp ? rememberingReceiver : plainReceiver,
  };
}

export const sendOnceBlind: Protocol = sendOnce(false);
export const sendOnceThenLook: Protocol = sendOnce(true);
