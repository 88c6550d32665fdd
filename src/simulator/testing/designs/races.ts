import {
  applyEffect,
  applyOnce,
  deliver,
  freshId,
  outbox,
  queueSender,
  recordIntent,
  transaction,
} from "../../portable.ts";
import {
  applyUnlessKnown,
  counters,
  inOneTransaction,
  keys,
  seen,
  sendingWith,
  twoIntents,
} from "./parts.ts";

export const races = {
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
};
