import {
  applyEffect,
  applyOnce,
  deliver,
  now,
  outboxSender,
  receipts,
  transaction,
} from "../../portable.ts";
import {
  APPLIED,
  applyUnlessKnown,
  counters,
  inOneTransaction,
  keys,
  load,
  receiving,
  sending,
  sendingWith,
} from "./parts.ts";

/** A relay that gives `send` the time that it took to load the row, unless that was over a day. */
const timing = (send) =>
  sending(function* (job) {
    const start = yield* now();
    const row = yield* load(job);
    if (row?.status !== "pending") return "finished";
    const seconds = (yield* now()) - start;
    return seconds > 86_400 ? "try again" : yield* send(row, seconds);
  });

export const time = {
  "a key that holds the date": [
    "duplicate",
    { faults: ["pause", "lost-reply"] },
    (isRepaired) =>
      sendingWith(function* (_, { key }) {
        const day = Math.floor((yield* now()) / 86_400);
        return isRepaired ? key : `${key} ${day}`;
      }),
  ],
  // A year is a whole number of days, so the longest pause ends at the same hour.
  "a key that holds the hour of the day": [
    "duplicate",
    { faults: ["pause", "lost-reply"] },
    (isRepaired) =>
      sendingWith(function* (_, { key }) {
        const hour = Math.floor((yield* now()) / 3600) % 24;
        return isRepaired ? key : `${key} ${hour}`;
      }),
  ],
  // The longest pause shows nothing, and a shorter one changes nothing unless the call then fails.
  "a slow pass that repeats a failed call with a new key": [
    "duplicate",
    { faults: ["pause", "lost-reply"] },
    (isRepaired) =>
      timing(function* (row, seconds) {
        if ((yield* deliver(row)) === "finished") return "finished";
        return yield* deliver(seconds > 60 && !isRepaired ? { ...row, key: "new" } : row);
      }),
  ],
  // Only the retry, some steps after the fault, shows that the first key was another.
  "a slow pass that sends another key": [
    "duplicate",
    { faults: ["pause", "lost-reply"] },
    (isRepaired) =>
      timing((row, seconds) => deliver(seconds > 60 && !isRepaired ? { ...row, key: "new" } : row)),
  ],
  "a key that is wrong only in the second minute": [
    "duplicate",
    { faults: ["pause", "lost-reply"] },
    (isRepaired) =>
      timing((row, seconds) => {
        const isWrong = Math.floor(seconds / 60) === 1 && !isRepaired;
        return deliver(isWrong ? { ...row, key: "new" } : row);
      }),
  ],
  "a sweeper that forgets before old requests are refused": [
    "duplicate",
    { faults: ["lost-reply", "pause", "receipt-expiry"], budget: 3 },
    (isRepaired) => ({
      ...receiving(
        function* (request) {
          const isNew = yield* transaction("note", () => keys.insert({ key: request.key, at: 0 }));
          if ((yield* now()) > 600) return { status: "expired" };
          if (isNew) yield* transaction("apply", () => applyEffect(request));
          return APPLIED;
        },
        {
          *"receipt-expiry"() {
            const below = (yield* now()) - (isRepaired ? 600 : 500);
            yield* transaction("sweep", () => keys.delete({ at: { below } }));
          },
        },
      ),
      properties: { without: ["unresolved"] },
    }),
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
