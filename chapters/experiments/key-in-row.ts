import {
  applyEffect,
  defineTable,
  type Handler,
  outboxSender,
  type Protocol,
  type Request,
  transaction,
} from "lost-reply/simulator";

// #region keyInRow
const reservations = defineTable(
  "reservations",
  { tenant: "text", key: "text" },
  { key: ["tenant", "key"] },
);

// #region reserveByKey
function* reserveByKey(request: Request): Handler {
  const { tenant, key } = request;
  return yield* transaction("reserve", function* () {
    const isNew = yield* reservations.insert({ tenant, key });
    if (isNew) yield* applyEffect(request);
    return { status: isNew ? "applied" : "deduplicated" };
  });
}
// #endregion

export const keyInRow: Protocol = {
  name: "key-in-row",
  sender: outboxSender,
  receiver: { tables: [reservations], reserve: reserveByKey },
};
// #endregion
