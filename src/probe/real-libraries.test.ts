// The table in docs/probe.md. Every client is pointed at the probe's own server on loopback.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import express from "express";
import { getSharedIdempotencyService, idempotency } from "express-idempotency";
import { expect, onTestFinished, test } from "vitest";
import { probe } from "./index.ts";
import { outcomes } from "./testing/endpoints.ts";

const program = fileURLToPath(new URL("./testing/clients.js", import.meta.url));
const library = (name) => `'${process.execPath}' '${program}' '${name}'`;
const curl = (header = "") => `curl -fsS --retry 2 ${header} -d amount=5 "$LOST_REPLY_URL"`;

/** What the client's first run did, and how the trial ended. */
async function measure(client, only) {
  const { story, effects } = (await probe({ client, only, timeout: 60 })).trials[1];
  const first = story.findIndex((step) => step.startsWith("The client"));
  const stopped = /(killed)?, at N = (\d+)/.exec(story[first]);
  if (!stopped) return `retries: ${effects}`;
  return `${stopped[1] ?? "fails"}: ${stopped[2]}, run again: ${effects}`;
}

const [failed, killed] = ["fails: 1, run again:", "killed: 1, run again:"];
test.concurrent.each([
  ["stripe", library("stripe"), ["retries: 1", "retries: 1", `${killed} 2`]],
  ["stripe with a key", library("stripe, keyed"), ["retries: 1", "retries: 1", `${killed} 1`]],
  ["axios with axios-retry", library("axios"), ["retries: 2", `${failed} 2`, `${killed} 2`]],
  ["ky", library("ky"), [`${failed} 2`, `${failed} 2`, `${killed} 2`]],
  ["curl", curl(), [`${failed} 2`, "retries: 2", `${killed} 2`]],
  [
    "curl with a key",
    curl('-H "Idempotency-Key: $LOST_REPLY_INTENT"'),
    [`${failed} 1`, "retries: 1", `${killed} 1`],
  ],
])("%s", async (_name, client, expected) => {
  const measured = [];
  for (const trial of ["lost-reply", "504-after", "kill"]) {
    measured.push(await measure(client, trial));
  }
  expect(measured).toEqual(expected);
});

test("express-idempotency gives one effect under repeats, bursts and hang-ups", async () => {
  let charges = 0;
  const app = express();
  app.post("/charges", express.json(), idempotency(), async (request, response) => {
    if (getSharedIdempotencyService().isHit(request)) return;
    await sleep(50);
    response.status(201).json({ charge: ++charges });
  });
  app.set("env", "test");
  const server = app.listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}/charges`;
  const result = await probe({ url, data: '{"amount":5}', count: () => charges });
  const passed = "no violation seen";
  expect(outcomes(result)).toMatchObject({ repeat: passed, burst: passed, "hang-up": passed });
});
