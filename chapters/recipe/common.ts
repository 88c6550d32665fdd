import pg, { type Pool, type PoolClient } from "pg";

export type Line = { part: string; quantity: number };
export type Answer = { status: number; body: object };

/** Trust no caller: a quantity of -1 would add to the stock. */
export function brokenRule(line: unknown): string | undefined {
  const { part, quantity, ...rest } = Object(line);
  if (typeof part !== "string" || !/^[\w-]{1,64}$/.test(part))
    return "part is text of 1 to 64 characters: A-Z, a-z, 0-9, _ or -";
  if (!Number.isInteger(quantity) || quantity < 1 || quantity > 1000)
    return "quantity is a whole number from 1 to 1000";
  if (Object.keys(rest).length > 0)
    return "a line has only part and quantity";
}

export function openPool(url = process.env.DATABASE_URL): Pool {
  const pool = new pg.Pool({
    connectionString: url,
    connectionTimeoutMillis: 10_000,
    query_timeout: 30_000, // For a server that has gone silent.
    allowExitOnIdle: true,
  });
  // A broken connection must fail its query, not end the process.
  pool.on("connect", (db) => db.on("error", () => {}));
  return pool.on("error", (error) => console.error(error.message));
}

export async function transaction<T>(
  pool: Pool,
  work: (db: PoolClient) => Promise<T>,
): Promise<T> {
  // One connection throughout: pool.query may use any of them.
  const db = await pool.connect();
  try {
    // The server itself ends a long wait for a lock, and frees the
    // locks of a frozen process. SET LOCAL also works with PgBouncer.
    await db.query(`BEGIN ISOLATION LEVEL READ COMMITTED;
      SET LOCAL lock_timeout = '1s';
      SET LOCAL statement_timeout = '5s';
      SET LOCAL idle_in_transaction_session_timeout = '5s'`);
    const result = await work(db);
    // If work() caught an SQL error, COMMIT rolls back with no error.
    const { command } = await db.query("COMMIT");
    if (command === "ROLLBACK") throw new Error("COMMIT rolled back.");
    db.release();
    return result;
  } catch (error) {
    db.release(true); // Closing the connection rolls back.
    throw error;
  }
}

/** One statement, with the same time limits. */
export function query(pool: Pool, sql: string, values?: unknown[]) {
  return transaction(pool, (db) => db.query(sql, values));
}
