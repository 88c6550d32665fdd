// The two orders in which a sender without an outbox can write and send.
import {
  boundary,
  call,
  defineTable,
  type Intent,
  type Job,
  type Pass,
  type Request,
  type Sender,
  transaction,
} from "../language/index.ts";
import { isFinal } from "./outbox.ts";

const handled = defineTable(
  "handled",
  { intent: "text", status: "text" },
  { key: ["intent"] },
);

function reserve({ id, tenant, key, parameters }: Intent): Request {
  return { kind: "reserve", tenant, key, parameters, intent: id };
}

// #region markFirst
function* markFirst({ intentId, submitted }: Job): Pass {
  yield* boundary(0);
  const isNew = yield* transaction("mark if new", function* () {
    const row = yield* handled.get({ intent: intentId });
    if (row || !submitted) return false;
    return yield* handled.insert({ intent: intentId, status: "done" });
  });
  if (!isNew || !submitted) return "finished";
  yield* boundary(1);
  yield* call(reserve(submitted), { boundary: 2 });
  yield* boundary(3);
  yield* boundary(4);
  return "finished";
}
// #endregion

// #region sendFirst
function* sendFirst({ intentId, submitted }: Job): Pass {
  yield* boundary(0);
  const isDone = yield* transaction("check for done", () =>
    handled.get({ intent: intentId }),
  );
  if (isDone || !submitted) return "finished";
  yield* boundary(1);
  const reply = yield* call(reserve(submitted), { boundary: 2 });
  if (!isFinal(reply)) return "try again";
  yield* boundary(3);
  yield* transaction("record done", () =>
    handled.insert({ intent: intentId, status: "done" }),
  );
  yield* boundary(4);
  return "finished";
}
// #endregion

export const markFirstSender: Sender = {
  tables: [handled],
  pass: markFirst,
};
export const sendFirstSender: Sender = {
  tables: [handled],
  pass: sendFirst,
};
