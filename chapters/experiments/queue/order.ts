import {
  applyEffect,
  defineTable,
  type Handler,
  type Protocol,
  type Request,
  transaction,
} from "lost-reply/simulator";
import { intentOf, sender } from "./messages.ts";

const seen = defineTable("seen", { key: "text" }, { key: ["key"] });
const orders = defineTable(
  "orders",
  { name: "text", version: "integer" },
  { key: ["name"], initialRows: [{ name: "order 7", version: 0 }] },
);

// #region overwrite
function* overwrite(request: Request): Handler {
  const version = Number(request.parameters.version);
  return yield* transaction("write the order", function* () {
    const isNew = yield* seen.insert({ key: request.key });
    if (!isNew) return { status: "deduplicated" };
    yield* orders.update({ name: "order 7" }, { version });
    return { status: "applied", result: yield* applyEffect(request) };
  });
}
// #endregion

// #region writeIfNewer
function* writeIfNewer(request: Request): Handler {
  const version = Number(request.parameters.version);
  return yield* transaction("write if newer", function* () {
    const older = { name: "order 7", version: { below: version } };
    const isNewer = yield* orders.update(older, { version });
    if (!isNewer) return { status: "deduplicated" };
    return { status: "applied", result: yield* applyEffect(request) };
  });
}
// #endregion

// #region orderBroken
export const orderBroken: Protocol = {
  name: "queue-order",
  intents: [
    { ...intentOf("v1", { version: 1 }), kind: "update" },
    { ...intentOf("v2", { version: 2 }), kind: "update", after: "v1" },
  ],
  sender,
  receiver: { tables: [seen, orders], handlers: { update: overwrite } },
  properties: {
    always: {
      "the newest update wins": ({ warehouse }) =>
        !warehouse.effects?.some((row) => row.intent === "v2") ||
        warehouse.orders?.[0]?.version === 2,
    },
  },
};
// #endregion

export const orderRepaired: Protocol = {
  ...orderBroken,
  name: "queue-order-repaired",
  receiver: { tables: [orders], handlers: { update: writeIfNewer } },
  properties: {
    ...orderBroken.properties,
    // An update that comes too late rightly has no effect.
    without: ["lost"],
    atRest: {
      "the last update is stored": ({ warehouse }) =>
        warehouse.orders?.[0]?.version === 2,
    },
  },
};
