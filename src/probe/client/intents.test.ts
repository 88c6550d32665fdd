import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { probe } from "../index.ts";
import { endpoint, findings, sound } from "../testing/endpoints.ts";
import { Intents } from "./intents.ts";

const named = (intent) => `reserve:${intent}:1`;
const random = () => randomUUID();

/** Sends every pending row. The `old` keys come due in the client's run number `dueAt`. */
function outbox({ keyOf = named, old = [], dueAt = 1, onWire = (row) => row.key, waits = false }) {
  const rows = new Map();
  let runs = 0;
  return async ({ url, intent, signal }) => {
    if (++runs === dueAt) for (const key of old) rows.set(key, { key, tries: 0 });
    if (!rows.has(intent)) rows.set(intent, { key: keyOf(intent), tries: 0 });
    const own = rows.get(intent);
    for (const row of rows.values()) {
      // A long back-off: the row is not due again until a later intent's run.
      if (row.isDone || (waits && row === own && row.tries > 0)) continue;
      const headers = { "Idempotency-Key": onWire(row) };
      row.tries++;
      const response = await fetch(url, { method: "POST", headers, body: "{}", signal }).catch(
        () => {},
      );
      row.isDone ||= response?.ok;
    }
    if (!own.isDone) throw new Error("pending");
  };
}
const ofEarlierRun = () => [named(new Intents().next()), named(new Intents().next())];

describe.concurrent.each([
  ["the stand-in", (client, only) => probe({ client, only })],
  ["an endpoint", (client, only) => probe(endpoint(sound, { data: undefined, client, only }))],
])("an outbox with old rows, against %s", (_name, run) => {
  test.each([1, 2, 3])("passes when an earlier run's rows come due in run %i", async (dueAt) => {
    const result = await run(outbox({ old: ofEarlierRun(), dueAt }), "lost-reply");
    expect(findings(result)).toEqual({});
    expect(result.trials[1].story.join()).toContain("key 1. The endpoint gave 20");
  });

  test.each([named, random])("is only unresolved when trials leave rows (%#)", async (keyOf) => {
    const result = await run(outbox({ keyOf, waits: true }));
    expect(new Set(Object.values(findings(result)))).toEqual(new Set(["unresolved"]));
  });

  test("cannot be measured when an old key says nothing of its intent", async () => {
    const client = outbox({ keyOf: random, old: [random()], dueAt: 3 });
    await expect(run(client, "lost-reply")).rejects.toThrow("Empty the client's outbox");
  });

  test.each([
    ["gets a number", (row) => row.key + row.tries],
    ["becomes random", (row) => (row.tries ? named(random()) : row.key)],
  ])("is still caught if a retry's key %s", async (_how, onWire) => {
    const result = await run(outbox({ old: ofEarlierRun(), onWire }), "lost-reply");
    expect(findings(result)).toEqual({ "lost-reply": "duplicate" });
  });

  test("does not pass if the key changes only in a later trial", async () => {
    const client = outbox({ waits: true, onWire: (row) => row.key + row.tries });
    const verdict = await run(client).then(
      ({ verdict }) => verdict,
      ({ message }) => message,
    );
    expect(verdict).toMatch(/^violation$|could not be measured/);
  });
});
