// The outbox sender for several intents: callers record them, and a
// relay scans for the rows that are pending.
import {
  type Intent,
  type Pass,
  type Sender,
  type Steps,
  transaction,
} from "../language/index.ts";
import { decisions, outbox, recordIntent } from "./outbox.ts";
import { deliver } from "./outbox-senders.ts";

// #region recordInOutbox
function* recordInOutbox(intent: Intent): Steps<void> {
  const job = { worker: "caller", intentId: intent.id };
  yield* transaction("record intent", () =>
    recordIntent({ ...job, submitted: intent }),
  );
}
// #endregion

// #region relayPending
function* relayPending(): Pass {
  const rows = yield* transaction("find pending rows", () =>
    outbox.select({ status: "pending" }),
  );
  for (const row of rows) {
    if ((yield* deliver(row)) === "try again") return "try again";
  }
  return "finished";
}
// #endregion

export const queueSender: Sender = {
  tables: [outbox, decisions],
  record: recordInOutbox,
  pass: relayPending,
};
