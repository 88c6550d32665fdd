// The recipe as one module for the tests, and as a client for the probe.
import { startWarehouse } from "../../support/recipe-warehouse.ts";
import { openPool } from "../common.ts";
import { deliver, take } from "../relay.ts";
import { sendTo } from "../send.ts";
import { reserveTool } from "../tool.ts";

export * from "../common.ts";
export * from "../receiver.ts";
export { reserveTool, sendTo, startWarehouse };

/** Whether a row was due. */
export async function relayOne(pool, send) {
  const row = await take(pool);
  if (row) await deliver(pool, send, row);
  return Boolean(row);
}

async function agent(url, intent) {
  const pool = openPool();
  for (;;) {
    const order = [{ part: "bearing", quantity: 1 }];
    const { lines } = await reserveTool(pool, intent, order);
    if (lines[0].state === "done") process.exit(0);
    // Ends every lease and back-off early, even those of a relay that is alive.
    await pool.query(
      "UPDATE outbox SET due_at = now() WHERE order_id = $1",
      [intent],
    );
    await relayOne(pool, sendTo(url, "test-a"));
  }
}

const { LOST_REPLY_URL, LOST_REPLY_INTENT } = process.env;
if (LOST_REPLY_INTENT) void agent(LOST_REPLY_URL, LOST_REPLY_INTENT);
