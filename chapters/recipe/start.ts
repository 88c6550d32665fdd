import { createServer } from "node:http";
import { openPool } from "./common.ts";
import { deleteOldReceipts } from "./receiver.ts";
import { relay } from "./relay.ts";
import { route } from "./route.ts";
import { sendTo } from "./send.ts";
import { reserveTool } from "./tool.ts";

const {
  PORT = "3000",
  WAREHOUSE_URL = `http://127.0.0.1:${PORT}/reservations`,
  WAREHOUSE_TOKEN = "test-a",
} = process.env;
const [role, id = "order-1", part = "bearing"] = process.argv.slice(2);
const order = [{ part, quantity: 1 }];
const pool = openPool();

if (role === "warehouse") {
  const cleanUp = () => deleteOldReceipts(pool).catch(console.error);
  setInterval(cleanUp, 60_000);
  createServer(async (request, response) => {
    const { status, body } = await route(pool, request);
    response.writeHead(status, { "Content-Type": "application/json" });
    response.end(JSON.stringify(body));
  }).listen(Number(PORT), "127.0.0.1");
} else if (role === "relay") {
  void relay(pool, sendTo(WAREHOUSE_URL, WAREHOUSE_TOKEN));
} else if (role === "order") {
  void reserveTool(pool, id, order).then((result) =>
    console.log(JSON.stringify(result, null, 2)),
  );
} else if (role === "client") {
  // For the probe: one order and a relay, until the order is settled.
  const { LOST_REPLY_URL = "", LOST_REPLY_INTENT = "" } = process.env;
  void relay(pool, sendTo(LOST_REPLY_URL, WAREHOUSE_TOKEN));
  setInterval(async () => {
    const { lines } = await reserveTool(pool, LOST_REPLY_INTENT, order);
    const state = lines[0]?.state ?? "pending";
    if (state !== "pending") process.exit(state === "done" ? 0 : 1);
  }, 200);
} else throw new Error("Choose warehouse, relay, order or client.");
