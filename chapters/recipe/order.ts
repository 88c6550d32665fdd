import { createHash } from "node:crypto";
import type { Pool } from "pg";
import { type Line, transaction } from "./common.ts";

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
    // A key must fit a header, so an unusual id is replaced by its hash.
    const name = /^[\w.-]+$/.test(id)
      ? id
      : `sha256:${createHash("sha256").update(id).digest("hex")}`;
    for (const [index, line] of lines.entries()) {
      await db.query(
        `INSERT INTO outbox (key, order_id, request)
         VALUES ($1, $2, $3)`,
        [`reserve:${name}:${index + 1}`, id, JSON.stringify(line)],
      );
    }
    return true;
  });
}
