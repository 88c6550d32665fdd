// The outbox that the five experiments share, and its usual relay.
import {
  call,
  canonicalJson,
  defineLog,
  defineTable,
  type Intent,
  isFinal,
  type JsonObject,
  type Pass,
  type Request,
  type RowIn,
  type Sender,
  type Steps,
  transaction,
} from "lost-reply/simulator";

/** Its ids do the work of a `bigserial` column. */
const sequence = defineLog("sequence", { intent: "text" });

export const messages = defineTable(
  "messages",
  {
    id: "integer",
    intent: "text",
    kind: "text",
    parameters: "text",
    status: "text",
  },
  { key: ["id"] },
);
export type Message = RowIn<typeof messages>;

export function intentOf(id: string, parameters: JsonObject): Intent {
  return { id, tenant: "tenantA", key: id, parameters };
}

export function requestFor(row: Message): Request {
  const { intent, kind } = row;
  const parameters = JSON.parse(row.parameters);
  return { kind, tenant: "tenantA", key: intent, parameters, intent };
}

// #region enqueue
function* enqueue(intent: Intent): Steps<void> {
  yield* transaction("enqueue", function* () {
    yield* messages.insert({
      id: yield* sequence.append({ intent: intent.id }),
      intent: intent.id,
      kind: intent.kind ?? "reserve",
      parameters: canonicalJson(intent.parameters),
      status: "pending",
    });
  });
}
// #endregion

// #region findPending
export function* findPending(): Steps<readonly Message[]> {
  return yield* transaction("scan", () =>
    messages.select({ status: "pending" }),
  );
}
// #endregion

// #region mark
export function* mark({ id }: Message, status: string): Steps<void> {
  yield* transaction("mark", () => messages.update({ id }, { status }));
}
// #endregion

// #region sendEach
function* sendEach(): Pass {
  let isAllDone = true;
  for (const row of yield* findPending()) {
    const reply = yield* call(requestFor(row));
    if (isFinal(reply)) yield* mark(row, "done");
    else isAllDone = false;
  }
  return isAllDone ? "finished" : "try again";
}
// #endregion

export const sender: Sender = {
  tables: [messages, sequence],
  record: enqueue,
  pass: sendEach,
};
