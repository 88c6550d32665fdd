// Faulty designs as an engineer might write them. Each is one function, whose flag repairs it.
import * as simulator from "../portable.ts";

const { applyEffect, applyOnce, call, defineLog, defineTable, deliver, freshId, now } = simulator;
const { outbox, outboxSender, queueSender, receipts, recordIntent, reserve, transaction } =
  simulator;

const APPLIED = { status: "applied" };
const keys = defineTable("keys", { key: "text", at: "integer?" }, { key: ["key"] });
const counters = defineTable(
  "counters",
  { name: "text", n: "integer" },
  { key: ["name"], initialRows: ["a", "b"].map((name) => ({ name, n: 1 })) },
);
const seen = defineLog("seen", { key: "text" });
const twoIntents = ["a", "b"].map((id) => ({ id, tenant: id, key: "k", parameters: {} }));
const queue = { sender: queueSender, intents: twoIntents };

const receiving = (reserve, on) => ({
  receiver: { tables: [keys, counters, seen, receipts], reserve, on },
});
const inOneTransaction = (body, on) =>
  receiving(function* (request) {
    return (yield* transaction("apply", () => body(request))) ?? APPLIED;
  }, on);
const sending = (pass) => ({ sender: { tables: [...outboxSender.tables, keys], pass } });
const load = (job) => transaction("load", () => recordIntent(job));
const sendingWith = (keyFor) =>
  sending(function* (job) {
    const row = yield* load(job);
    if (row?.status !== "pending") return "finished";
    return yield* deliver({ ...row, key: yield* keyFor(job, row) });
  });
function* applyUnlessKnown({ key, ...rest }, at = null) {
  if (yield* keys.insert({ key, at })) yield* applyEffect({ key, ...rest });
}

const DESIGNS = {
  "select, then insert": [
    "duplicate",
    { faults: ["late-request"] },
    (isRepaired) =>
      inOneTransaction(function* (request) {
        yield* counters.get({ name: "a" }, { lock: isRepaired });
        if (yield* seen.get({ key: request.key })) return;
        yield* seen.append({ key: request.key });
        yield* applyEffect(request);
      }),
  ],
  "a lock on a row that does not exist yet": [
    "duplicate",
    { faults: [], workers: 2 },
    (isRepaired) =>
      inOneTransaction(function* (request) {
        if (isRepaired) return yield* applyUnlessKnown(request);
        if (yield* keys.get({ key: request.key }, { lock: true })) return;
        yield* keys.put({ key: request.key });
        yield* applyEffect(request);
      }),
  ],
  "a lock that is taken after the check": [
    "duplicate",
    { faults: ["error-reply"] },
    (isRepaired) =>
      inOneTransaction(function* (request) {
        if (yield* seen.get({ key: request.key })) return;
        yield* counters.get({ name: "a" }, { lock: true });
        if (isRepaired && (yield* seen.get({ key: request.key }))) return;
        yield* seen.append({ key: request.key });
        yield* applyEffect(request);
      }),
  ],
  "a lost update": [
    "every part is counted",
    { faults: ["late-request"], workers: 2, budget: 0 },
    (isRepaired) => ({
      intents: twoIntents,
      sender: {
        ...queueSender,
        *pass({ worker }) {
          const rows = yield* transaction("scan", () => outbox.select({ status: "pending" }));
          const row = rows.at(worker === "worker 1" ? 0 : -1);
          if (row) yield* deliver(row);
          return row ? "try again" : "finished";
        },
      },
      ...inOneTransaction(function* (request) {
        if ((yield* applyOnce(request)).status !== "applied") return;
        const { n } = yield* counters.get({ name: "a" }, { lock: isRepaired });
        yield* counters.update({ name: "a" }, { n: n + 1 });
      }),
      properties: {
        always: {
          "every part is counted": ({ warehouse }) =>
            warehouse.counters[0].n === 1 + warehouse.effects.length,
        },
      },
    }),
  ],
  "write skew": [
    "one part is left",
    { faults: [] },
    (isRepaired) => ({
      intents: twoIntents,
      sender: {
        ...queueSender,
        tables: [...queueSender.tables, counters],
        *record(intent) {
          yield* transaction("take a part unless it is the last", function* () {
            const shelves = yield* counters.select({ n: 1 }, { lock: isRepaired });
            if (shelves.length > 1) yield* counters.update({ name: intent.id }, { n: 0 });
            yield* recordIntent({ intentId: intent.id, submitted: intent });
          });
        },
      },
      properties: {
        always: {
          "one part is left": ({ orchestrator }) => orchestrator.counters.some(({ n }) => n > 0),
        },
      },
    }),
  ],
  "a key that is not scoped to its tenant": [
    "lost",
    { faults: [] },
    (isRepaired) => ({
      ...queue,
      ...inOneTransaction(isRepaired ? applyOnce : applyUnlessKnown),
    }),
  ],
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
  "a catch that swallows the failure": [
    "lost",
    { faults: ["failed-transaction"] },
    (isRepaired) =>
      receiving(function* (request) {
        try {
          return yield* transaction("apply", () => applyOnce(request));
        } catch (error) {
          if (isRepaired) throw new Error("The database is down.", { cause: error });
          return { status: "deduplicated" };
        }
      }),
  ],
  "a flag that is set before the commit": [
    "lost",
    { faults: ["failed-transaction"] },
    (isRepaired) =>
      receiving(function* (request) {
        let isApplied = false;
        try {
          yield* transaction("apply", function* () {
            yield* applyOnce(request);
            isApplied = !isRepaired;
          });
          isApplied = true;
        } catch {}
        return isApplied ? APPLIED : { status: "error" };
      }),
  ],
  "an error that frees the key": [
    "duplicate",
    { faults: ["failed-transaction"] },
    (isRepaired) =>
      receiving(function* (request) {
        yield* transaction("apply", () => applyUnlessKnown(request));
        try {
          yield* transaction("notify", () => seen.get({}));
          return APPLIED;
        } catch {
          if (!isRepaired) yield* transaction("free the key", () => keys.delete({}));
          return { status: "error" };
        }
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
  "a key that two workers each make": [
    "duplicate",
    { faults: [], workers: 2 },
    (isRepaired) =>
      sendingWith(function* () {
        const row = { key: "ours", at: Number(yield* freshId()) };
        const stored = yield* transaction("keep a key", function* () {
          if (isRepaired) yield* keys.insert(row);
          else if (!(yield* keys.get({}))) yield* keys.put(row);
          return yield* keys.get({});
        });
        return String(stored.at);
      }),
  ],
  "a key that holds the date": [
    "duplicate",
    { faults: ["pause", "lost-reply"] },
    (isRepaired) =>
      sendingWith(function* (_, { key }) {
        const day = Math.floor((yield* now()) / 86_400);
        return isRepaired ? key : `${key} ${day}`;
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
        yield* transaction("settle", () => simulator.settle(row, reply));
        return "finished";
      }),
  ],
  "sending once to a receiver with no receipts": [
    "duplicate",
    { faults: ["repeated-request"] },
    (isRepaired) => ({
      sender: simulator.markFirstSender,
      ...(!isRepaired && { receiver: simulator.plainReceiver }),
    }),
  ],
  "an effect for another tenant": [
    "wrong-effect",
    { faults: [] },
    (isRepaired) =>
      inOneTransaction((request) =>
        applyOnce(isRepaired ? request : { ...request, tenant: "other" }),
      ),
  ],
  "receipts that live for a minute": [
    "duplicate",
    { faults: ["lost-reply", "pause"] },
    (isRepaired) => ({
      sender: { ...outboxSender, ...(isRepaired && { longestPauseSeconds: 60 }) },
      ...receiving(function* (request) {
        const time = yield* now();
        yield* transaction("sweep", () => keys.delete({ at: { below: time - 60 } }));
        yield* transaction("apply", () => applyUnlessKnown(request, time));
        return APPLIED;
      }),
    }),
  ],
  // Every request is made at time 0. A pause of a year shows nothing, since the request is then refused.
  "receipts that die before old requests are refused": [
    "duplicate",
    { faults: ["lost-reply", "pause"] },
    (isRepaired) => ({
      ...receiving(function* (request) {
        const time = yield* now();
        if (time > 600) return { status: "expired" };
        yield* transaction("sweep", () =>
          keys.delete({ at: { below: time - (isRepaired ? 600 : 500) } }),
        );
        yield* transaction("apply", () => applyUnlessKnown(request, time));
        return APPLIED;
      }),
      properties: { without: ["unresolved"] },
    }),
  ],
  "a clock that is read before the lock": [
    "duplicate",
    { faults: ["repeated-request", "pause"], budget: 3 },
    (isRepaired) => ({
      ...receiving(function* (request) {
        const time = yield* now();
        return yield* transaction("apply", function* () {
          const { n: newest } = yield* counters.get({ name: "a" }, { lock: true });
          yield* counters.update({ name: "a" }, { n: Math.max(time, newest) });
          yield* keys.delete({ at: { below: time - 60 } });
          if ((isRepaired ? Math.max(time, newest) : time) > 60) return { status: "expired" };
          yield* applyUnlessKnown(request, time);
          return APPLIED;
        });
      }),
      properties: { without: ["unresolved"] },
    }),
  ],
  "an epoch that closes after its receipts go": [
    "duplicate",
    { faults: ["lost-reply", "receipt-expiry"] },
    (isRepaired) => ({
      ...inOneTransaction(
        function* (request) {
          if (!(yield* counters.get({ name: "a", n: 1 }, { lock: true })))
            return { status: "expired" };
          return yield* applyOnce(request);
        },
        {
          *"receipt-expiry"() {
            const close = transaction("close", () => counters.update({ name: "a" }, { n: 2 }));
            const forget = transaction("forget", () => receipts.delete({}));
            for (const each of isRepaired ? [close, forget] : [forget, close]) yield* each;
          },
        },
      ),
      properties: { without: ["unresolved"] },
    }),
  ],
};

const base = { sender: outboxSender, ...inOneTransaction(applyOnce) };

export const designs = Object.fromEntries(
  Object.entries(DESIGNS).map(([name, [violation, bounds, partsOf]]) => {
    const [broken, repaired] = [false, true].map((flag) => ({ name, ...base, ...partsOf(flag) }));
    return [name, { violation, bounds: { workers: 1, ...bounds }, broken, repaired }];
  }),
);
