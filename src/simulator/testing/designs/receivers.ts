import { applyOnce, transaction } from "../../portable.ts";
import {
  APPLIED,
  applyUnlessKnown,
  inOneTransaction,
  keys,
  queue,
  receiving,
  seen,
} from "./parts.ts";

export const receivers = {
  "a key that is not scoped to its tenant": [
    "lost",
    { faults: [] },
    (isRepaired) => ({
      ...queue,
      ...inOneTransaction(isRepaired ? applyOnce : applyUnlessKnown),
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
  "an effect for another tenant": [
    "wrong-effect",
    { faults: [] },
    (isRepaired) =>
      inOneTransaction((request) =>
        applyOnce(isRepaired ? request : { ...request, tenant: "other" }),
      ),
  ],
};
