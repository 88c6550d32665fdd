import type { Pool, PoolClient } from "pg";
import { type Line, query, transaction } from "./common.ts";

export type Answer = { status: number; body: object };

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

async function takeFromStock(
  db: PoolClient,
  tenant: string,
  key: string,
  { part, quantity }: Line,
): Promise<Answer> {
  const { rows } = await db.query(
    `WITH taken AS (
       UPDATE stock SET available = available - $3
       WHERE part = $2 AND available >= $3 RETURNING part)
     INSERT INTO reservations (tenant, key, part, quantity)
     SELECT $1, $4, part, $3 FROM taken RETURNING id`,
    [tenant, part, quantity, key],
  );
  if (rows[0]) {
    const reservation = `R-${rows[0].id}`;
    return { status: 201, body: { outcome: "reserved", reservation } };
  }
  const known = await db.query("SELECT FROM stock WHERE part = $1", [
    part,
  ]);
  const reason = known.rowCount ? "out of stock" : "unknown part";
  return { status: 422, body: { outcome: "refused", reason } };
}

/** A deleted key is new again. Small batches keep to the time limit. */
export async function deleteOldReceipts(pool: Pool) {
  const batch = `DELETE FROM receipts WHERE (tenant, key) IN (
    SELECT tenant, key FROM receipts
    WHERE created_at < now() - interval '7 days' LIMIT 1000)`;
  while ((await query(pool, batch)).rowCount);
}
