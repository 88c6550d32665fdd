import type { Pool } from "pg";
import type { Line } from "./line.ts";
import { transaction } from "./transaction.ts";

/** Safe to repeat. False if the id was used for other lines. */
export function placeOrder(pool: Pool, id: string, lines: Line[]) {
  return transaction(pool, async (db): Promise<boolean> => {
    const order = [id, JSON.stringify(lines)];
    const added = await db.query(
      `INSERT INTO orders (id, lines) VALUES ($1, $2)
       ON CONFLICT (id) DO NOTHING`,
      order,
    );
    if (added.rowCount === 0) {
      const same = "SELECT 1 FROM orders WHERE id = $1 AND lines = $2";
      return (await db.query(same, order)).rowCount === 1;
    }
    for (const [index, line] of lines.entries()) {
      // One key for each line: the order's id, and the line's number.
      const key = `reserve:${encodeURIComponent(id)}:${index + 1}`;
      await db.query(
        `INSERT INTO outbox (key, order_id, request)
         VALUES ($1, $2, $3)`,
        [key, id, JSON.stringify(line)],
      );
    }
    return true;
  });
}
