import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import Database from "better-sqlite3";
import { type ProbeResult, probe } from "lost-reply/probe";
import type { Call } from "./handlers.ts";

/** Serves a handler over HTTP, on a new database, and probes it. */
export async function probeHandler(
  handler: (call: Call) => Promise<number>,
): Promise<ProbeResult> {
  const db = new Database(":memory:").exec(`
    CREATE TABLE receipts (key TEXT PRIMARY KEY, status INTEGER);
    CREATE TABLE charges (amount INTEGER)`);
  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    if (!body) return;
    const { amount } = body as { amount: number };
    const key = String(request.headers["idempotency-key"]);
    const status = await handler({ db, key, amount, response });
    response.writeHead(status).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const charges = db.prepare("SELECT count(*) FROM charges").pluck();
  return probe({
    url: `http://127.0.0.1:${port}/charges`,
    data: '{"amount":5}',
    count: () => Number(charges.get()),
  }).finally(() => server.close().closeAllConnections());
}
