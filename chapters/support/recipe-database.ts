import { postgresSession } from "lost-reply/simulator";
import type { Pool } from "pg";

/**
 * The build's PostgreSQL as a `pg` pool, with these tables. It has one session, so it can run only
 * one transaction at a time. The tables are temporary, so a server keeps nothing.
 */
export async function recipeDatabase(schema: string): Promise<Pool> {
  const session = await postgresSession();
  const client = {
    async query(sql: string, values?: (string | number)[]) {
      // The session takes one statement at a time.
      const [first = "", ...rest] = sql.trim().split(/;$/m).filter(Boolean);
      const { rows, changed } = await session.query(first, values);
      for (const statement of rest) await session.query(statement);
      return { rows, rowCount: Math.max(rows.length, changed) };
    },
    release: (hasFailed?: boolean) => hasFailed && session.query("ROLLBACK"),
  };
  await client.query(`SET search_path TO pg_temp;\n${schema}`);
  return { query: client.query, connect: async () => client, end: session.close } as never;
}
