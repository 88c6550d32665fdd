import type { Pool } from "pg";
import type { Answer, Line } from "./common.ts";
import { query, transaction } from "./common.ts";
import { takeFromStock } from "./stock.ts";

export function reserve(
  pool: Pool,
  tenant: string,
  key: string,
  line: Line,
): Promise<Answer> {
  return transaction(pool, async (db) => {
    // Insert first: a second request with this key waits here until
    // we commit. The update changes nothing, but returns the old row.
    const { rows } = await db.query(
      `INSERT INTO receipts (tenant, key, request) VALUES ($1, $2, $3)
       ON CONFLICT (tenant, key) DO UPDATE SET key = receipts.key
       RETURNING answer, request = $3 AS same`,
      [tenant, key, JSON.stringify(line)],
    );
    if (!rows[0].same)
      return { status: 422, body: { error: "key reused" } };
    if (rows[0].answer) return rows[0].answer;

    // A refusal is stored too, or a late copy could still succeed.
    const answer = await takeFromStock(db, tenant, key, line);
    await db.query(
      "UPDATE receipts SET answer = $3 WHERE tenant = $1 AND key = $2",
      [tenant, key, JSON.stringify(answer)],
    );
    return answer;
  });
}

/** A deleted key is new again. Small batches keep a query short. */
export async function deleteOldReceipts(pool: Pool) {
  const batch = `DELETE FROM receipts WHERE (tenant, key) IN (
    SELECT tenant, key FROM receipts
    WHERE created_at < now() - interval '7 days' LIMIT 1000)`;
  while ((await query(pool, batch)).rowCount);
}
