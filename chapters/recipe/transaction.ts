import type { Pool, PoolClient } from "pg";

export async function transaction<T>(
  pool: Pool,
  work: (db: PoolClient) => Promise<T>,
): Promise<T> {
  // One connection throughout: pool.query may use any of them.
  const db = await pool.connect();
  // A broken connection must fail the query, not end the process.
  const ignore = () => {};
  db.on("error", ignore);
  try {
    await db.query("BEGIN ISOLATION LEVEL READ COMMITTED");
    const result = await work(db);
    await db.query("COMMIT");
    db.off("error", ignore).release();
    return result;
  } catch (error) {
    db.release(true); // Closing the connection rolls back.
    throw error;
  }
}
