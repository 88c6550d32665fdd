import type { Pool } from "pg";
import { isLine } from "./line.ts";
import { placeOrder } from "./order.ts";

const ADVICE: Record<string, string> = {
  pending: "Not confirmed yet. Do not order again. Check later.",
  done: "Reserved.",
  refused: "Not reserved. Trying again needs a new order.",
  unknown: "May be reserved. Do not order again. A person must check.",
};

/** The model gives the lines. Your code gives the order's id. */
export async function reserveTool(
  pool: Pool,
  id: string,
  lines: unknown,
) {
  if (!Array.isArray(lines) || !lines.length || !lines.every(isLine))
    return { note: "Give a list of { part, quantity }.", lines: [] };
  try {
    const note = (await placeOrder(pool, id, lines))
      ? "The order is recorded."
      : "This order already has the lines below. Nothing was changed.";
    const { rows } = await pool.query(
      `SELECT request, state, detail FROM outbox
       WHERE order_id = $1 ORDER BY length(key), key`,
      [id],
    );
    const advised = rows.map((row) => ({
      ...row,
      advice: ADVICE[row.state],
    }));
    return { note, lines: advised };
  } catch (error) {
    console.error(error);
    // The commit may have worked, so do not say that it failed.
    return { note: "Not known. Repeat this same call.", lines: [] };
  }
}
