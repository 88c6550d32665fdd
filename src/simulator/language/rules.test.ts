// Mistakes that a reader can make in a protocol. Every driver must name them alike.
import { describe, expect, test } from "vitest";
import { run } from "../live/cases/run.ts";
import { explore } from "../model/explorer/explore.ts";
import { resolveProtocol } from "../protocols/catalog.ts";
import { outbox, recordIntent } from "../protocols/outbox.ts";
import { answer, boundary, call, defineTable, transaction } from "./index.ts";

const base = resolveProtocol("outbox-dedup");
const undeclared = defineTable("outboxes", { id: "integer" }, { key: ["id"] });
const request = { kind: "reserve", tenant: "t", key: "k", parameters: {}, intent: "i" };

function withSteps(steps, outcome = "finished") {
  function* pass(job) {
    yield* steps(job);
    return outcome;
  }
  return { ...base, sender: { ...base.sender, pass } };
}

function* yieldWithoutStar() {
  yield boundary(0);
}

function* loopForever() {
  for (;;) yield* boundary(0);
}

const inTransaction = (body) => () => transaction("t", body);

const mistakes = [
  [
    'Did you mean "receipt-expiry"?',
    { ...base, receiver: { ...base.receiver, on: { "receipt-expired"() {} } } },
  ],
  [
    "is written function*",
    { ...base, receiver: { tables: [], reserve: () => ({ status: "applied" }) } },
  ],
  ["is not async", { ...base, sender: { ...base.sender, async *pass() {} } }],
  ["must be inside transaction", withSteps(() => outbox.select({}))],
  ["never inside a transaction", withSteps(inTransaction(() => call(request)))],
  ["only row operations", withSteps(inTransaction(inTransaction(() => outbox.select({}))))],
  ["Only a receiver's handler", withSteps(() => answer({ status: "x" }))],
  ["Write yield*", withSteps(yieldWithoutStar)],
  ['To retry, return "try again"', withSteps(loopForever)],
  ['must return "finished" or "try again"', withSteps(() => [], "done")],
  ['Did you mean "outbox"?', withSteps(inTransaction(() => undeclared.select({})))],
  ['Did you mean "status"?', withSteps(inTransaction(() => outbox.select({ state: "x" })))],
  ["cannot hold undefined", withSteps(inTransaction(() => outbox.delete({ key: undefined })))],
  ["cannot hold 1", withSteps(inTransaction(() => outbox.update({}, { status: 1 })))],
  ["cannot be updated", withSteps(inTransaction(() => outbox.update({}, { intent: "x" })))],
  ["must return a reply", { ...base, receiver: { tables: [], reserve: () => boundary(0) } }],
  [
    "no handler for a lookup",
    { ...resolveProtocol("reconcile-dedup"), receiver: resolveProtocol("mark-first").receiver },
  ],
  ["columns intent and status", { ...base, sender: { ...base.sender, tables: [undeclared] } }],
  ["two tables named outbox", { ...base, sender: { ...base.sender, tables: [outbox, outbox] } }],
];

describe.each([
  ["run", (protocol) => run(protocol, [])],
  ["explore", (protocol) => explore(protocol)],
])("%s", (_driver, drive) => {
  test.each(mistakes)("says: %s", async (message, protocol) => {
    await expect(drive(protocol)).rejects.toThrow(message);
  });
});

test("the explorer refuses a protocol that keeps state outside its pass", async () => {
  let passes = 0;
  const counting = withSteps(() => transaction(`pass ${passes++}`, () => outbox.select({})));
  await expect(explore(counting)).rejects.toThrow("did something else");
});

test("a variable that a transaction's body sets is there afterwards, under the explorer too", async () => {
  function* steps(job) {
    let row = null;
    yield* transaction("record", function* () {
      row = yield* recordIntent(job);
    });
    yield* call({ ...request, intent: row.intent });
    yield* transaction("done", () => outbox.update({}, { status: "done" }));
  }
  expect((await explore(withSteps(steps), { faults: ["crash"] })).violations).toEqual({});
});

test.each([
  ['"Things" cannot name', () => defineTable("Things", { id: "text" }, { key: ["id"] })],
  ['Did you mean "integer"?', () => defineTable("t", { id: "intger" }, { key: ["id"] })],
  ["cannot allow null", () => defineTable("t", { id: "text?" }, { key: ["id"] })],
  ["needs a key", () => defineTable("t", { id: "text" }, { key: [] })],
])("defineTable says: %s", (message, define) => {
  expect(define).toThrow(message);
});
