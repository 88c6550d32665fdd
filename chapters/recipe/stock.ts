import type { PoolClient } from "pg";
import type { Answer, Line } from "./common.ts";

/** The effect. It runs inside the receipt's transaction. */
export async function takeFromStock(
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
