// Mistakes that a reader can make in a protocol. Every driver must name them alike.
import os from "node:os";
import { describe, expect, test } from "vitest";
import { run } from "../index.ts";
import { explore } from "../model/explorer/explore.ts";
import { resolveProtocol } from "../protocols/catalog.ts";
import { outbox, recordIntent, reserve } from "../protocols/outbox.ts";
import { queueSender } from "../protocols/queue-sender.ts";
import {
  answer,
  boundary,
  call,
  defaultIntent,
  defineTable,
  effects,
  freshId,
  transaction,
} from "./index.ts";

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

function* rollBackByThrowing() {
  try {
    yield* transaction("t", function* () {
      yield* outbox.select({});
      throw new Error("Out of stock");
    });
  } catch {}
}

const inTransaction = (body) => () => transaction("t", body);

const queue = { ...base, sender: queueSender };

/** It drops the value and any error, so only the call itself can give it away. */
const using = (source) =>
  withSteps(() => {
    try {
      source();
    } catch {}
    return [];
  });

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
  ['There is no protocol key "invariants". Choose from', { ...base, invariants: {} }],
  ["goes under handlers: { cancel }", { ...base, receiver: { ...base.receiver, cancel() {} } }],
  ["This request has no kind", withSteps(() => call({ key: "k" }))],
  ["parameters of the wrong type", withSteps(() => call({ ...request, parameters: "{}" }))],
  ['Did you mean "reserve"?', withSteps(() => call({ ...request, kind: "resreve" }))],
  ["on an integer column", withSteps(inTransaction(() => outbox.select({ key: { below: "z" } })))],
  ["A where is an object", withSteps(inTransaction(() => outbox.select()))],
  ['option "forUpdate"', withSteps(inTransaction(() => outbox.get({}, { forUpdate: true })))],
  ["It has no delete", withSteps(inTransaction(() => effects.delete({})))],
  ["It has no append", withSteps(inTransaction(() => outbox.append({})))],
  ['Write transaction("name"', withSteps(inTransaction(() => 1))],
  ["Date.now(), which reads the real clock. Use yield* now()", using(() => Date.now())],
  ["new Date(), which reads the real clock", using(() => new Date())],
  ["performance.now(), which", using(() => performance.now())],
  ["Math.random(), which draws a random value. Use yield* freshId()", using(() => Math.random())],
  ["crypto.randomUUID(), which", using(() => crypto.randomUUID())],
  ["process.hrtime.bigint(), which", using(() => process.hrtime.bigint())],
  ["uses process.pid, which can differ after a real restart", using(() => `key-${process.pid}`)],
  ["uses process.ppid, which", using(() => JSON.stringify({ parent: process.ppid }))],
  ["uses performance.timeOrigin, which", using(() => performance.timeOrigin.toString(36))],
  ["is no way to roll back", withSteps(rollBackByThrowing)],
  ["needs record(intent)", { ...base, intents: [defaultIntent] }],
  ["Two intents have the id", { ...queue, intents: [defaultIntent, defaultIntent] }],
  ['no earlier intent "x"', { ...queue, intents: [{ ...defaultIntent, after: "x" }] }],
  ["An intent is {", { ...queue, intents: [{ id: "a" }] }],
  ["gets no intentId", { ...queue, sender: { ...queueSender, pass: base.sender.pass } }],
  ['Did you mean "always"?', { ...base, properties: { alway: {} } }],
  ['Two properties are named "lost"', { ...base, properties: { always: { lost: () => true } } }],
  ["must return true or false", { ...base, properties: { always: { "no return"() {} } } }],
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

test("the explorer refuses the name of the machine, on which a restart may not land", async () => {
  await expect(explore(using(() => os.hostname()))).rejects.toThrow("calls os.hostname(), which");
});

test("only the verdict of a reader's own protocol warns of variables outside it", async () => {
  const assumed = async (protocol) => (await explore(protocol, { faults: [] })).assumptions.join();
  expect(await assumed({ ...base })).toContain("variables survive a crash");
  expect(await assumed(base)).not.toContain("variables survive a crash");
});

test("the explorer refuses a protocol that keeps state outside its pass", async () => {
  let passes = 0;
  const counting = withSteps(() => transaction(`pass ${passes++}`, () => outbox.select({})));
  await expect(explore(counting)).rejects.toThrow("did something else");
});

test("it refuses a receiver that remembers keys in a variable, however late it writes them", async () => {
  const known = new Set();
  function* remembering(request) {
    if (known.has(request.key)) return { status: "deduplicated" };
    const reply = yield* base.receiver.reserve(request);
    known.add(request.key);
    return reply;
  }
  const protocol = { ...base, receiver: { ...base.receiver, reserve: remembering } };
  await expect(explore(protocol, { faults: [], workers: 1 })).rejects.toThrow("outlives its pass");
});

describe("a key that is drawn once", () => {
  const keys = defineTable("keys", { intent: "text", key: "text" }, { key: ["intent"] });
  function keeping(keep) {
    function* pass({ intentId }) {
      const key = yield* keep(yield* freshId(), intentId);
      const { id: intent, tenant, parameters } = defaultIntent;
      const { status } = yield* call({ kind: "reserve", tenant, key, parameters, intent });
      return ["applied", "deduplicated"].includes(status) ? "finished" : "try again";
    }
    const properties = { without: ["lost", "unresolved"] };
    return { ...base, name: "keeping", properties, sender: { tables: [outbox, keys], pass } };
  }
  const bounds = { faults: ["crash"], budget: 1, workers: 1 };

  test("is refused if a variable keeps it, in a second search too", async () => {
    let kept;
    const inVariable = keeping(function* (id) {
      yield* boundary(0);
      kept ??= id;
      return kept;
    });
    await expect(explore(inVariable, bounds)).rejects.toThrow("keeps a freshId()");
    await expect(explore(inVariable, bounds)).rejects.toThrow("keeps a freshId()");
  });

  test("is cleared if a table keeps it", async () => {
    const inTable = keeping((key, intent) =>
      transaction("keep key", function* () {
        yield* keys.insert({ intent, key });
        return (yield* keys.get({ intent })).key;
      }),
    );
    expect((await explore(inTable, bounds)).violations).toEqual({});
  });
});

test("it does not clear an expiry that was never started", async () => {
  const forget = () => void transaction("forget", () => effects.select({}));
  const protocol = { ...base, receiver: { ...base.receiver, on: { "receipt-expiry": forget } } };
  await expect(explore(protocol)).rejects.toThrow("is made and never run");
  const idle = { ...base, receiver: { ...base.receiver, on: { "receipt-expiry": () => {} } } };
  await expect(explore(idle)).rejects.toThrow("receipt-expiry takes no step");
});

test("nor a sender whose word for success it was not told", async () => {
  function* markSent(job) {
    yield* transaction("record", () => recordIntent(job));
    yield* transaction("mark", () => outbox.update({}, { status: "sent" }));
  }
  const protocol = { ...withSteps(markSent), properties: { without: ["unresolved"] } };
  await expect(explore(protocol, { faults: [] })).rejects.toThrow('"lost" could never be found');
  const told = { ...protocol, sender: { ...protocol.sender, done: "sent" } };
  expect((await explore(told, { faults: [] })).violations).toHaveProperty("lost");
});

test("a protocol may work with dates, and the real clock is back afterwards", async () => {
  const real = () => [Date.now, performance.now, os.hostname, process.pid, performance.timeOrigin];
  const before = real();
  await explore(
    using(() => new Date(0).toISOString()),
    { faults: [] },
  );
  expect(real()).toEqual(before);
});

test("a variable that a transaction's body sets is there afterwards, under the explorer too", async () => {
  function* steps(job) {
    let row = null;
    yield* transaction("record", function* () {
      row = yield* recordIntent(job);
    });
    yield* call(reserve(row));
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
