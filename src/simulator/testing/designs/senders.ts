import {
  call,
  deliver,
  freshId,
  markFirstSender,
  outboxSender,
  plainReceiver,
  queueSender,
  reserve,
  settle,
  transaction,
} from "../../portable.ts";
import { keys, load, sending, sendingWith, twoIntents } from "./parts.ts";

export const senders = {
  "a business row and an outbox row that commit apart": [
    "unresolved",
    { faults: ["crash"], budget: 1 },
    (isRepaired) => ({
      intents: twoIntents,
      sender: {
        ...queueSender,
        tables: [...queueSender.tables, keys],
        *record(intent) {
          const isNew = yield* transaction("decide", () => keys.insert({ key: intent.id }));
          if (isNew || isRepaired) yield* queueSender.record(intent);
        },
      },
    }),
  ],
  "an error that is taken for a refusal": [
    "duplicate",
    { faults: ["error-reply"] },
    (isRepaired) =>
      sending(function* (job) {
        const row = yield* load(job);
        if (row?.status !== "pending") return "finished";
        const reply = yield* call(reserve(row));
        const key = isRepaired ? row.key : "second try";
        return yield* deliver(reply.status === "error" ? { ...row, key } : row);
      }),
  ],
  "a key that names the worker": [
    "duplicate",
    { faults: [], workers: 2 },
    (isRepaired) =>
      // biome-ignore lint/correctness/useYield: this key needs no step
      sendingWith(function* ({ worker }, { key }) {
        return isRepaired ? key : `${key} ${worker}`;
      }),
  ],
  "a sender that starts afresh after it is done": [
    "duplicate",
    { faults: ["crash"] },
    (isRepaired) =>
      sending(function* (job) {
        const row = yield* load(job);
        const key = row.status === "done" && !isRepaired ? yield* freshId() : row.key;
        return yield* deliver({ ...row, key });
      }),
  ],
  "a sender that gives up, while a colleague would not": [
    "unresolved",
    { faults: ["lost-request"], budget: 1, workers: 2 },
    (isRepaired) =>
      sending(function* (job) {
        const outcome = yield* outboxSender.pass(job);
        return isRepaired ? outcome : "finished";
      }),
  ],
  "a new call id on recovery": [
    "duplicate",
    { faults: ["lost-reply"] },
    (isRepaired) =>
      sending(function* (job) {
        const row = yield* load(job);
        if (row?.status !== "pending") return "finished";
        const id = job.submitted || isRepaired ? row.intent : yield* freshId();
        const reply = yield* call({ ...reserve(row), intent: id, key: id }, { boundary: 2 });
        if (reply.status === "unknown") return "try again";
        yield* transaction("settle", () => settle(row, reply));
        return "finished";
      }),
  ],
  "sending once to a receiver with no receipts": [
    "duplicate",
    { faults: ["repeated-request"] },
    (isRepaired) => ({
      sender: markFirstSender,
      ...(!isRepaired && { receiver: plainReceiver }),
    }),
  ],
};
