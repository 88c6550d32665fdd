// Endpoints in this process. A design is a handler; `memory` dies in a kill and `disk` does not.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** Gives the options that probe a design, with a server that can be killed. */
export function endpoint(design, options = {}) {
  const disk = { effects: 0, receipts: new Map() };
  async function server({ port }) {
    const memory = new Map();
    let isDead = false;
    // Many short waits, so that a busy machine cannot make the work look like a single step.
    const work = async (steps = 8) => {
      for (let step = 0; step < steps; step++) await sleep(5);
      if (isDead) await new Promise(() => {});
    };
    const listener = createServer(async (request, response) => {
      const body = await text(request).catch(() => undefined);
      if (body === undefined) return;
      const bareKey = request.headers["idempotency-key"];
      const key = `${request.headers.authorization} ${bareKey}`;
      const answer = await design({ request, response, key, bareKey, body, disk, memory, work });
      if (typeof answer === "number") response.writeHead(answer).end("{}");
      else response.end(answer);
    });
    design.onStart?.({ disk, memory, work });
    await once(listener.listen(port, "127.0.0.1"), "listening");
    return () => {
      isDead = true;
      listener.close().closeAllConnections();
    };
  }
  const url = "http://127.0.0.1:{port}/charges";
  return { url, server, count: () => disk.effects, data: '{"amount":5}', ...options };
}

/** The receipt and the effect in one step. */
export function commit({ key, body, disk }, receipts = disk.receipts) {
  if (receipts.has(key)) return receipts.get(key) === body ? 201 : 422;
  receipts.set(key, body);
  disk.effects++;
  return 201;
}

export async function sound(call) {
  await call.work();
  return commit(call);
}

export function outcomes({ trials }) {
  return Object.fromEntries(trials.map(({ name, outcome }) => [name, outcome]));
}

export function passed({ trials }) {
  return trials.filter(({ outcome }) => outcome === "no violation seen").length;
}

/** The trials that ran and did not pass. */
export function findings(result) {
  const isPlain = ([, outcome]) => ["no violation seen", "not run"].includes(outcome);
  return Object.fromEntries(Object.entries(outcomes(result)).filter((pair) => !isPlain(pair)));
}
