import type { Pool } from "pg";
import { brokenRule, query } from "./common.ts";
import { placeOrder } from "./order.ts";

const ADVICE: Record<string, string> = {
  pending: "Not confirmed yet. Do not order again. Check later.",
  done: "Reserved.",
  refused: "Not reserved. Trying again needs a new order.",
  unknown: "May be reserved. Do not order again. A person must check.",
};
const invalid = (rule: string) => ({
  note: `This call changed nothing. It broke a rule: ${rule}.`,
  lines: [],
});

/** The model gives the lines. Your code gives the order's id. */
export async function reserveTool(
  pool: Pool,
  id: string,
  lines: unknown,
) {
  if (!Array.isArray(lines))
    return invalid("lines is a list of { part, quantity }");
  for (const [index, line] of lines.entries()) {
    const rule = brokenRule(line);
    if (rule) return invalid(`in line ${index + 1}, ${rule}`);
  }
  try {
    const note = (await placeOrder(pool, id, lines))
      ? "The order is recorded."
      : "This order already has the lines below. Nothing was changed.";
    const { rows } = await query(
      pool,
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
    // SQL errors of class 22 and 23 refuse the data. No repeat helps.
    const { code, constraint, message } = Object(error);
    if (/^2[23]/.test(code)) return invalid(constraint ?? message);
    console.error(error);
    // The commit may have worked, so do not say that it failed.
    return { note: "Not known. Repeat this same call.", lines: [] };
  }
}
