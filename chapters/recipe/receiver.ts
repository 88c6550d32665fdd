import type { Pool, PoolClient } from "pg";
import { isLine, type Line } from "./line.ts";
import { transaction } from "./transaction.ts";

export type Answer = { status: number; body: object };

export async function reserve(
  pool: Pool,
  tenant: string,
  key: unknown,
  request: unknown,
): Promise<Answer> {
  const isKey = typeof key === "string" && /^[ -~]{1,255}$/.test(key);
  if (!isKey || !isLine(request))
    return { status: 400, body: { error: "bad key or request" } };

  return transaction(pool, async (db) => {
    // Insert first: a second request with this key waits here until
    // we commit. The update changes nothing, but returns the old row.
    const { rows } = await db.query(
      `INSERT INTO receipts (tenant, key, request) VALUES ($1, $2, $3)
       ON CONFLICT (tenant, key) DO UPDATE SET key = receipts.key
       RETURNING answer, request = $3 AS same`,
      [tenant, key, JSON.stringify(request)],
    );
    if (!rows[0].same)
      return { status: 422, body: { error: "key reused" } };
    if (rows[0].answer) return rows[0].answer;

    // A refusal is stored too, or a late copy could still succeed.
    const answer = await takeFromStock(db, tenant, request);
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
  line: Line,
) {
  const { rows } = await db.query(
    `WITH taken AS (
       UPDATE stock SET available = available - $3
       WHERE part = $2 AND available >= $3 RETURNING part)
     INSERT INTO reservations (tenant, part, quantity)
     SELECT $1, part, $3 FROM taken RETURNING id`,
    [tenant, line.part, line.quantity],
  );
  const body = rows[0]
    ? { outcome: "reserved", reservation: `R-${rows[0].id}` }
    : { outcome: "refused", reason: "out of stock" };
  return { status: rows[0] ? 201 : 422, body };
}
