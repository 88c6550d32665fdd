// The soak's agent. It places the orders from `first` up to `end`, and repeats a call as the tool advises.
import { setTimeout as sleep } from "node:timers/promises";
import { openPool } from "../common.ts";
import { reserveTool } from "../tool.ts";

async function placeOrders(first, end) {
  const pool = openPool();
  for (let number = first; number < end; number++) {
    // No two orders are alike, so the audit can tell whose reservation a row is.
    const line = {
      part: `part-${Math.floor(number / 1000)}`,
      quantity: (number % 1000) + 1,
    };
    const order = () => reserveTool(pool, `order-${number}`, [line]);
    while ((await order()).lines.length === 0) await sleep(50);
  }
  // It stays, so that any exit is a fault.
  setInterval(() => {}, 60_000);
}

void placeOrders(...process.argv.slice(2).map(Number));
