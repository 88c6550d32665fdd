import { randomUUID } from "node:crypto";
import { describe, expect, test, vi } from "vitest";
import { probe } from "../index.ts";
import { commit, endpoint, findings, sound } from "../testing/endpoints.ts";
import { Intents } from "./intents.ts";

// These tests mostly wait, so many can run at once.
vi.setConfig({ maxConcurrency: 10 });

const timeout = 2.5;
const between = (design, client, only) =>
  endpoint(design, { data: undefined, client, only, timeout });
const named = (intent) => `reserve:${intent}:1`;
const random = () => randomUUID();

/** Sends every pending row. The `old` keys come due in the client's run number `dueAt`. */
function outbox({ keyOf = named, old = [], dueAt = 1, onWire = (row) => row.key, ...options }) {
  const { waits = false, place = inHeader("Idempotency-Key") } = options;
  const rows = new Map();
  let runs = 0;
  return async ({ url, intent, signal }) => {
    runs++;
    for (const [index, key] of old.entries()) {
      if (runs === (dueAt[index] ?? dueAt)) rows.set(key, { key, tries: 0 });
    }
    if (!rows.has(intent)) rows.set(intent, { key: keyOf(intent), tries: 0 });
    const own = rows.get(intent);
    for (const row of rows.values()) {
      // A long back-off: the row is not due again until a later intent's run.
      if (row.isDone || (waits && row === own && row.tries > 0)) continue;
      const { query = "", ...request } = place(onWire(row));
      row.tries++;
      const response = await fetch(url + query, { method: "POST", ...request, signal }).catch(
        () => {},
      );
      row.isDone ||= response?.ok;
    }
    if (!own.isDone) throw new Error("pending");
  };
}
const inHeader = (name) => (key) => ({ headers: { [name]: key }, body: "{}" });
const ofEarlierRun = () => [named(new Intents().next()), named(new Intents().next())];

describe.concurrent.each([
  ["the stand-in", (client, only) => probe({ client, only, timeout })],
  ["an endpoint", (client, only) => probe(between(sound, client, only))],
])("an outbox with old rows, against %s", (_name, run) => {
  test.each([1, 2, 3])("passes when an earlier run's rows come due in run %i", async (dueAt) => {
    const result = await run(outbox({ old: ofEarlierRun(), dueAt }), "lost-reply");
    expect(findings(result)).toEqual({});
    expect(result.trials[1].story.join()).toContain("key 1. The endpoint gave 20");
  });

  test.each(["in-progress", "kill"])(
    "is only unresolved when a round of %s leaves a row",
    async (only) => {
      const result = await run(outbox({ waits: true }), only);
      expect(findings(result)).toEqual({ [only]: "unresolved" });
      expect(result.trials[1].story.join()).toContain("for an earlier intent");
    },
  );

  test.each([
    ["a round", { waits: true }],
    ["an earlier run", { old: [random()] }],
  ])("cannot be measured when %s leaves a row that holds no intent", async (_name, options) => {
    const client = outbox({ keyOf: random, ...options });
    await expect(run(client, "in-progress")).rejects.toThrow("Put LOST_REPLY_INTENT");
  });

  test("is caught at once if two keys hold the intent, though that happens only once", async () => {
    let changes = 0;
    const onWire = (row) => (row.tries && changes++ === 0 ? `${row.key}:again` : row.key);
    const result = await run(outbox({ onWire }), "lost-reply");
    expect(findings(result)).toEqual({ "lost-reply": "duplicate" });
  });

  test.each([
    ["gets a number", (row) => row.key + row.tries],
    ["becomes random", (row) => (row.tries ? named(random()) : row.key)],
  ])("is still caught if a retry's key %s", async (_how, onWire) => {
    const old = ofEarlierRun();
    const client = outbox({
      old,
      onWire: (row) => (old.includes(row.key) ? row.key : onWire(row)),
    });
    const result = await run(client, "lost-reply");
    expect(findings(result)).toEqual({ "lost-reply": "duplicate" });
  });

  test("is caught if the key changes only in a later trial", async () => {
    const { trials } = await run(
      outbox({ waits: true, onWire: (row) => row.key + row.tries }),
      "kill",
    );
    expect(trials.find(({ outcome }) => outcome === "duplicate").cause).toContain("earlier intent");
  });
});

describe.concurrent.each([
  ["another header", inHeader("X-Idempotency-Key")],
  ["the body", (key) => ({ body: JSON.stringify({ key }) })],
  ["the query", (key) => ({ query: `?key=${key}` })],
])("an outbox with its key in %s", (_name, place) => {
  const design = ({ request, body, disk }) =>
    commit({ key: request.headers["x-idempotency-key"] + request.url + body, body, disk });
  const run = (options, only) => probe(between(design, outbox({ place, ...options }), only));

  test("passes with an earlier run's rows", async () => {
    expect(findings(await run({ old: ofEarlierRun(), dueAt: 2 }, "lost-reply"))).toEqual({});
  });

  test("is only unresolved when a round leaves a row", async () => {
    const result = await run({ waits: true }, "in-progress");
    expect(findings(result)).toEqual({ "in-progress": "unresolved" });
  });

  test("is caught if its key changes", async () => {
    const result = await run({ onWire: random }, "lost-reply");
    expect(findings(result)).toEqual({ "lost-reply": "duplicate" });
  });
});
