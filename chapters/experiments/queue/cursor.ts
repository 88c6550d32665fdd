import {
  atomicReceiver,
  call,
  defineTable,
  isFinal,
  type Pass,
  type Protocol,
  transaction,
} from "lost-reply/simulator";
import { intentOf, messages, requestFor, sender } from "./messages.ts";

const cursors = defineTable(
  "cursors",
  { name: "text", last: "integer" },
  { key: ["name"], initialRows: [{ name: "relay", last: 0 }] },
);

// #region followCursor
function* followCursor(): Pass {
  const rows = yield* transaction("scan", function* () {
    const cursor = yield* cursors.get({ name: "relay" });
    return yield* messages.select({ id: { above: cursor?.last ?? 0 } });
  });
  for (const row of rows) {
    if (!isFinal(yield* call(requestFor(row)))) return "try again";
    yield* transaction("move cursor", function* () {
      yield* messages.update({ id: row.id }, { status: "done" });
      yield* cursors.put({ name: "relay", last: row.id });
    });
  }
  return "finished";
}
// #endregion

export const cursorRepaired: Protocol = {
  name: "queue-cursor-repaired",
  intents: [
    intentOf("a", { part: "bearing" }),
    intentOf("b", { part: "seal" }),
  ],
  sender,
  receiver: { ...atomicReceiver, on: {} },
};

export const cursorBroken: Protocol = {
  ...cursorRepaired,
  name: "queue-cursor",
  sender: {
    ...sender,
    tables: [...sender.tables, cursors],
    pass: followCursor,
  },
};
