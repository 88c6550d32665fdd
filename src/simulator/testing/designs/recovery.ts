// Designs that go wrong only after a crash, or after an error from the database.
import {
  applyEffect,
  defineTable,
  deliver,
  freshId,
  now,
  outboxSender,
  transaction,
} from "../../portable.ts";
import { APPLIED, keys, load, receiving, sending } from "./parts.ts";

const lease = defineTable(
  "lease",
  { id: "integer", owner: "text?", until: "integer" },
  { key: ["id"], initialRows: [{ id: 1, owner: null, until: 0 }] },
);

/** A relay that delivers only if `take` gives it the lease. */
function leasing(take, on) {
  function* pass(job) {
    const row = yield* load(job);
    if (row?.status !== "pending") return "finished";
    return (yield* take(job)) ? yield* deliver(row) : "try again";
  }
  return { sender: { tables: [...outboxSender.tables, lease], pass, on } };
}

function takeIfFree({ worker }, mayRetake) {
  return transaction("take", function* () {
    const { owner } = yield* lease.get({ id: 1 }, { lock: true });
    if (owner !== null && !(mayRetake && owner === worker)) return false;
    return yield* lease.update({ id: 1 }, { owner: worker });
  });
}

const free = { "lease-expiry": () => transaction("free", () => lease.update({}, { owner: null })) };

export const recovery = {
  "a commit that is repeated after an error": [
    "duplicate",
    { faults: ["lost-commit-reply"] },
    (isRepaired) =>
      receiving(function* (request) {
        const { key } = request;
        if (yield* transaction("look", () => keys.get({ key }))) return APPLIED;
        function* apply() {
          const isNew = yield* keys.insert({ key, at: null });
          if (isNew || !isRepaired) yield* applyEffect(request);
        }
        for (;;) {
          try {
            yield* transaction("apply", apply);
            return APPLIED;
          } catch {}
        }
      }),
  ],
  "an expiry that takes an error for a rollback": [
    "wrong-effect",
    { faults: ["receipt-expiry", "lost-commit-reply"] },
    (isRepaired) => {
      function* sweep() {
        try {
          yield* transaction("sweep", () => keys.put({ key: "swept", at: null }));
        } catch {
          const stray = { intent: "none", tenant: "none", key: "none", parameters: {} };
          if (!isRepaired) yield* transaction("make up for it", () => applyEffect(stray));
        }
      }
      function* reserve(request) {
        return yield* transaction("apply", function* () {
          if (yield* keys.insert({ key: request.key, at: null })) yield* applyEffect(request);
          return APPLIED;
        });
      }
      return { receiver: { tables: [keys], reserve, on: { "receipt-expiry": sweep } } };
    },
  ],
  "a cursor over random ids": [
    "unresolved",
    { faults: [] },
    (isRepaired) =>
      sending(function* (job) {
        const row = yield* load(job);
        const [cursor, id] = [yield* freshId(), yield* freshId()];
        yield* transaction("queue", () => keys.insert({ key: id, at: null }));
        const isNew = isRepaired ? id !== cursor : id > cursor;
        return isNew ? yield* deliver(row) : "finished";
      }),
  ],
  "a lease that only its owner can take again": [
    "stuck",
    { faults: ["crash"] },
    (isRepaired) => leasing((job) => takeIfFree(job, true), isRepaired ? free : undefined),
  ],
  "a lease that ends, but is never taken again": [
    "stuck",
    { faults: ["crash", "lost-reply"] },
    (isRepaired) =>
      leasing(
        (job) => takeIfFree(job, false),
        isRepaired
          ? free
          : { "lease-expiry": () => transaction("end", () => lease.update({}, { owner: "" })) },
      ),
  ],
  "a timed lease whose end is never compared with the clock": [
    "stuck",
    { faults: ["crash", "lost-reply"] },
    (isRepaired) =>
      leasing(function* () {
        const time = yield* now();
        const where = { id: 1, until: isRepaired ? { below: time + 1 } : 0 };
        return yield* transaction("take", () => lease.update(where, { until: time + 30 }));
      }),
  ],
};
