// The searches whose counterexamples overlap two transactions. SQLite cannot confirm those, so the
// tests replay each on a PostgreSQL server.
import { isDeepStrictEqual } from "node:util";
import type { ExploreOptions, Protocol, ProtocolChoice, Verdict } from "lost-reply/simulator";
import { epochCheckedOnce, queues } from "../experiments/index.ts";

const oneWorker = { workers: 1, budget: 2, isolation: "read-committed" };

export const overlaps = {
  epoch: [epochCheckedOnce, { ...oneWorker, faults: ["lost-reply", "receipt-expiry"] }],
  cursor: [queues.cursor.broken, { ...oneWorker, faults: [] }],
} satisfies Record<string, [Protocol, ExploreOptions]>;

/** Whether a search is one of those above, with the same protocol and the same bounds. */
export function isReplayedOnServer(protocol: ProtocolChoice, bounds: Verdict["bounds"]): boolean {
  const { workers, budget, isolation, faults } = bounds;
  return Object.values(overlaps).some(
    ([listed, options]) =>
      listed === protocol && isDeepStrictEqual(options, { workers, budget, isolation, faults }),
  );
}
