// The recipe as one module for the tests, and as the programs that they kill.
import pg from "pg";
import { startWarehouse } from "../../support/recipe-warehouse.ts";
import { relay, relayOne } from "../relay.ts";
import { sendTo } from "../send.ts";
import { reserveTool } from "../tool.ts";

export * from "../clean-up.ts";
export * from "../receiver.ts";
export { relayOne, reserveTool, sendTo, startWarehouse };

const {
  DATABASE_URL,
  PORT,
  LOST_REPLY_URL,
  LOST_REPLY_INTENT,
  RECIPE_ROLE,
} = process.env;

const roles = {
  warehouse: (pool) => startWarehouse(pool, Number(PORT)),
  relay: (pool) =>
    relay(
      pool,
      sendTo(LOST_REPLY_URL, "shop"),
      new AbortController().signal,
    ),
  async agent(pool) {
    for (;;) {
      const order = [{ part: "bearing", quantity: 1 }];
      const { lines } = await reserveTool(
        pool,
        LOST_REPLY_INTENT,
        order,
      );
      if (lines[0].state === "done") process.exit(0);
      // Ends every lease and back-off early, even those of a relay that is alive.
      await pool.query(
        "UPDATE outbox SET due_at = now() WHERE order_id = $1",
        [LOST_REPLY_INTENT],
      );
      await relayOne(pool, sendTo(LOST_REPLY_URL, "shop"));
    }
  },
};
roles[RECIPE_ROLE]?.(new pg.Pool({ connectionString: DATABASE_URL }));
