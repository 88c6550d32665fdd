// The orchestrator's rows, and the statements that every outbox sender shares.
import {
  canonicalJson,
  defineTable,
  type Job,
  type Reply,
  type Request,
  type RowIn,
  type Statements,
} from "../language/index.ts";

/** The application's own state: what the agent decided. */
export const decisions = defineTable(
  "decisions",
  { intent: "text", parameters: "text" },
  { key: ["intent"] },
);

export const outbox = defineTable(
  "outbox",
  {
    intent: "text",
    tenant: "text",
    key: "text",
    parameters: "text",
    status: "text",
  },
  { key: ["intent"] },
);

export type OutboxRow = RowIn<typeof outbox>;

// #region recordIntent
export function* recordIntent(
  job: Job,
): Statements<OutboxRow | undefined> {
  const intent = job.intentId;
  if (job.submitted) {
    const { tenant, key } = job.submitted;
    const parameters = canonicalJson(job.submitted.parameters);
    const status = "pending";
    yield* decisions.insert({ intent, parameters });
    yield* outbox.insert({ intent, tenant, key, parameters, status });
  }
  return yield* outbox.get({ intent });
}
// #endregion

export function reserve(row: OutboxRow): Request {
  const { intent, tenant, key } = row;
  const parameters = JSON.parse(row.parameters);
  return { kind: "reserve", tenant, key, parameters, intent };
}

export function lookup(row: OutboxRow): Request {
  return { ...reserve(row), kind: "lookup" };
}

const STATUS_AFTER = new Map([
  ["applied", "done"],
  ["deduplicated", "done"],
  ["committed", "done"],
  ["mismatch", "rejected"],
  ["expired", "held"],
]);

/** Whether the reply settles the intent. Anything else calls for another pass. */
export function isFinal(reply: Reply): boolean {
  return STATUS_AFTER.has(reply.status);
}

export function settle(
  row: OutboxRow,
  reply: Reply,
): Statements<number> {
  const { intent } = row;
  const status = STATUS_AFTER.get(reply.status) ?? row.status;
  // "done" is proof of the effect, so it may replace a refusal.
  return status === "done"
    ? outbox.update({ intent }, { status })
    : outbox.update({ intent, status: "pending" }, { status });
}
