import {
  boundary,
  defineTable,
  type Job,
  type Pass,
  type Sender,
  type Steps,
  transaction,
} from "../language/index.ts";
import { decisions, outbox, recordIntent } from "./outbox.ts";
import { deliver } from "./outbox-senders.ts";

const leases = defineTable(
  "leases",
  { intent: "text", worker: "text" },
  { key: ["intent"] },
);

// #region relayUnderLease
function* relayUnderLease(job: Job): Pass {
  yield* boundary(0);
  const claim = yield* transaction("claim lease", function* () {
    const row = yield* recordIntent(job);
    if (row?.status !== "pending") return "finished";
    const lease = { intent: row.intent, worker: job.worker };
    if (yield* leases.insert(lease)) return row;
    // After an error, this worker still has the lease.
    return (yield* leases.get(lease)) ? row : "try again";
  });
  if (typeof claim === "string") return claim;
  return yield* deliver(claim);
}
// #endregion

function freeLease(worker: string): Steps<number> {
  return transaction("free lease", () => leases.delete({ worker }));
}

export const leaseSender: Sender = {
  tables: [outbox, decisions, leases],
  pass: relayUnderLease,
  on: {
    crash: freeLease,
    timeout: freeLease,
    "lease-expiry": () =>
      transaction("lease lapses", () => leases.delete({})),
  },
};
