import { createServer } from "node:http";
import pg from "pg";
import { deleteOldReceipts, parkOverdue } from "./clean-up.ts";
import { relay } from "./relay.ts";
import { route } from "./route.ts";
import { sendTo } from "./send.ts";
import { reserveTool } from "./tool.ts";

const pool = new pg.Pool({
  connectionString: process.env.DATABASE_URL,
  // Without this, a frozen process would keep its rows locked.
  idle_in_transaction_session_timeout: 5_000,
  connectionTimeoutMillis: 10_000,
  query_timeout: 30_000,
  allowExitOnIdle: true,
}).on("error", console.error);
const everyMinute = (job: typeof parkOverdue) =>
  setInterval(() => job(pool).catch(console.error), 60_000);

const [role, ...args] = process.argv.slice(2);
if (role === "warehouse") {
  everyMinute(deleteOldReceipts);
  createServer(async (request, response) => {
    const { status, body } = await route(pool, request);
    response.writeHead(status, { "Content-Type": "application/json" });
    response.end(JSON.stringify(body));
  }).listen(Number(process.env.PORT ?? 3000), "127.0.0.1");
} else if (role === "relay") {
  everyMinute(parkOverdue);
  const [url = "http://127.0.0.1:3000", token = "test-a"] = args;
  void relay(pool, sendTo(url, token));
} else if (role === "order") {
  const [id = "order-1", part = "bearing"] = args;
  void reserveTool(pool, id, [{ part, quantity: 1 }]).then((result) =>
    console.log(JSON.stringify(result, null, 2)),
  );
} else if (role === "client") {
  // For the probe: one order and a relay, until the order is settled.
  const { LOST_REPLY_URL = "", LOST_REPLY_INTENT = "" } = process.env;
  const order = [{ part: "bearing", quantity: 1 }];
  void relay(pool, sendTo(LOST_REPLY_URL, "test-a"));
  setInterval(async () => {
    const { lines } = await reserveTool(pool, LOST_REPLY_INTENT, order);
    const state = lines[0]?.state ?? "pending";
    if (state !== "pending") process.exit(state === "done" ? 0 : 1);
  }, 200);
} else throw new Error("Choose warehouse, relay, order or client.");
