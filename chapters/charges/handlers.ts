import type { Pool } from "pg";
import { transaction } from "../recipe/common.ts";

// #region broken
export async function charge(pool: Pool, key: string) {
  const added = await pool.query(
    "INSERT INTO receipts VALUES ($1) ON CONFLICT DO NOTHING",
    [key],
  );
  if (added.rowCount === 0) return; // We have seen this key.
  await pool.query("INSERT INTO charges VALUES ($1)", [key]);
}
// #endregion

// #region repaired
export function chargeOnce(pool: Pool, key: string) {
  return transaction(pool, async (db) => {
    const added = await db.query(
      "INSERT INTO receipts VALUES ($1) ON CONFLICT DO NOTHING",
      [key],
    );
    if (added.rowCount === 0) return;
    await db.query("INSERT INTO charges VALUES ($1)", [key]);
  });
}
// #endregion
