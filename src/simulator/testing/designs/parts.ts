import {
  applyEffect,
  defineLog,
  defineTable,
  deliver,
  outboxSender,
  queueSender,
  receipts,
  recordIntent,
  transaction,
} from "../../portable.ts";

export const APPLIED = { status: "applied" };
export const keys = defineTable("keys", { key: "text", at: "integer?" }, { key: ["key"] });
export const counters = defineTable(
  "counters",
  { name: "text", n: "integer" },
  { key: ["name"], initialRows: ["a", "b"].map((name) => ({ name, n: 1 })) },
);
export const seen = defineLog("seen", { key: "text" });
export const twoIntents = ["a", "b"].map((id) => ({ id, tenant: id, key: "k", parameters: {} }));
export const queue = { sender: queueSender, intents: twoIntents };

export const receiving = (reserve, on) => ({
  receiver: { tables: [keys, counters, seen, receipts], reserve, on },
});
export const inOneTransaction = (body, on) =>
  receiving(function* (request) {
    return (yield* transaction("apply", () => body(request))) ?? APPLIED;
  }, on);
export const sending = (pass) => ({ sender: { tables: [...outboxSender.tables, keys], pass } });
export const load = (job) => transaction("load", () => recordIntent(job));
export const sendingWith = (keyFor) =>
  sending(function* (job) {
    const row = yield* load(job);
    if (row?.status !== "pending") return "finished";
    return yield* deliver({ ...row, key: yield* keyFor(job, row) });
  });
export function* applyUnlessKnown({ key, ...rest }, at = null) {
  if (yield* keys.insert({ key, at })) yield* applyEffect({ key, ...rest });
}
