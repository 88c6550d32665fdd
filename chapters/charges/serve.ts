import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import Database from "better-sqlite3";
import type { Call } from "./handlers.ts";

interface ChargeServer {
  url: string;
  countCharges(): number;
  close(): void;
}

/** Serves a handler over HTTP, on a new database. */
export async function serve(
  handler: (call: Call) => Promise<number>,
): Promise<ChargeServer> {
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
  return {
    url: `http://127.0.0.1:${port}/charges`,
    countCharges: () => Number(charges.get()),
    close: () => server.close().closeAllConnections(),
  };
}
