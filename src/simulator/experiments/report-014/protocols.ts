// RESONANCE #014's system: a versioned business row, an outbox, and a ledger that is unique on the key.
import {
  boundary,
  call,
  defineTable,
  freshId,
  type Intent,
  type Pass,
  type Protocol,
  type Request,
  type RowIn,
  type Sender,
  type Statements,
  transaction,
} from "../../language/index.ts";
import { isFinal } from "../../protocols/outbox.ts";
import { atomicReceiver } from "../../protocols/receivers.ts";

const intent = "op-1";
const operation: Intent = {
  id: intent,
  tenant: "tenantA",
  key: "op-1:external-effect:v1",
  parameters: {},
};

const operations = defineTable(
  "operations",
  { intent: "text", status: "text", version: "integer" },
  {
    key: ["intent"],
    initialRows: [{ intent, status: "ABSENT", version: 100 }],
  },
);

const outbox = defineTable(
  "outbox",
  { intent: "text", key: "text", status: "text", attempts: "integer" },
  { key: ["intent"] },
);
type Message = RowIn<typeof outbox>;

function request(kind: Request["kind"], key: string): Request {
  const { tenant, parameters } = operation;
  return { kind, tenant, key, parameters, intent };
}

function commitOperation(): Statements<number> {
  return operations.update(
    { intent, status: "ABSENT", version: 100 },
    { status: "COMMITTED", version: 101 },
  );
}

function* enqueue(): Statements<void> {
  const { key } = operation;
  yield* outbox.insert({ intent, key, status: "PENDING", attempts: 0 });
}

function* commitWithOutbox(): Statements<Message | undefined> {
  if (yield* commitOperation()) yield* enqueue();
  return yield* outbox.get({ intent });
}

function markDelivered(): Statements<number> {
  return outbox.update({ intent }, { status: "DELIVERED" });
}

// #region sendUnderNewKey
function* sendUnderNewKey(): Pass {
  yield* boundary(0);
  yield* transaction("commit state", commitOperation);
  const key = `unsafe:attempt:${yield* freshId()}`;
  yield* boundary(1);
  const reply = yield* call(request("reserve", key), { boundary: 2 });
  return isFinal(reply) ? "finished" : "try again";
}
// #endregion

// #region dispatch
function* dispatch({ key, attempts }: Message): Pass {
  yield* transaction("count attempt", () =>
    outbox.update({ intent }, { attempts: attempts + 1 }),
  );
  yield* boundary(1);
  const reply = yield* call(request("reserve", key), { boundary: 2 });
  if (!isAcknowledged(reply.status)) return "try again";
  yield* boundary(3);
  yield* transaction("mark delivered", markDelivered);
  yield* boundary(4);
  return "finished";
}
// #endregion

function isAcknowledged(status: string): boolean {
  return status === "applied" || status === "deduplicated";
}

// #region redeliver
function* redeliver(): Pass {
  yield* boundary(0);
  const row = yield* transaction("state and outbox", commitWithOutbox);
  if (row?.status !== "PENDING") return "finished";
  return yield* dispatch(row);
}
// #endregion

// #region reconcileThenRedeliver
function* reconcileThenRedeliver(): Pass {
  yield* boundary(0);
  const row = yield* transaction("state and outbox", commitWithOutbox);
  if (row?.status !== "PENDING") return "finished";
  if (row.attempts === 0) return yield* dispatch(row);
  const found = yield* call(request("lookup", row.key));
  if (found.status === "absent") return yield* dispatch(row);
  if (found.status !== "committed") return "try again";
  yield* transaction("mark reconciled", markDelivered);
  return "finished";
}
// #endregion

// #region commitApart
function* commitApart(): Pass {
  const changed = yield* transaction("commit state", commitOperation);
  const row = yield* transaction("write outbox", function* () {
    if (changed) yield* enqueue();
    return yield* outbox.get({ intent });
  });
  if (row?.status !== "PENDING") return "finished";
  return yield* dispatch(row);
}
// #endregion

function onLedger(name: string, sender: Sender): Protocol {
  return { name, sender, receiver: atomicReceiver, intent: operation };
}

function withOutbox(pass: Sender["pass"]): Sender {
  return { tables: [outbox, operations], pass, done: "DELIVERED" };
}

export interface LedgerProtocols {
  readonly unsafe: Protocol;
  readonly redeliver: Protocol;
  readonly reconcile: Protocol;
}

export const ledgerProtocols: LedgerProtocols = {
  unsafe: onLedger("ledger-unsafe", {
    tables: [operations],
    pass: sendUnderNewKey,
    done: "COMMITTED",
  }),
  redeliver: onLedger("ledger-redeliver", withOutbox(redeliver)),
  reconcile: onLedger(
    "ledger-reconcile",
    withOutbox(reconcileThenRedeliver),
  ),
};

/** The redelivering sender without its shared transaction, to show that the score can fall. */
export const ledgerCommittedApart: Protocol = onLedger(
  "ledger-committed-apart",
  withOutbox(commitApart),
);

export const scorecardProtocols: readonly Protocol[] = [
  ...Object.values(ledgerProtocols),
  ledgerCommittedApart,
];
