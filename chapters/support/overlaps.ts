// The searches whose counterexamples overlap two transactions. SQLite cannot confirm those, so the
// tests replay each on a PostgreSQL server.
import type { ExploreOptions, Protocol } from "lost-reply/simulator";
import { epochCheckedOnce, queues } from "../experiments/index.ts";

export const overlaps = {
  epoch: [epochCheckedOnce, { faults: ["lost-reply", "receipt-expiry"], workers: 1 }],
  cursor: [queues.cursor.broken, { faults: [], workers: 1 }],
} satisfies Record<string, [Protocol, ExploreOptions]>;
