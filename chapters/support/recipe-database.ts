import type { Pool } from "pg";
import { host } from "../../src/common/host.ts";
import { embeddedSession } from "../../src/simulator/live/stores/postgres-embedded.ts";
import { connectToServer } from "../../src/simulator/live/stores/postgres-server.ts";

/**
 * The build's PostgreSQL as a `pg` pool, with these tables. It has one session, so it can run only
 * one transaction at a time. The tables are temporary, so a server keeps nothing.
 */
export async function recipeDatabase(schema: string): Promise<Pool> {
  const { postgresUrl } = host();
  const session = await (postgresUrl ? connectToServer(postgresUrl) : embeddedSession());
  await session.query("SET search_path TO pg_temp");
  for (const statement of schema.split(/;$/m)) await session.query(statement);
  const client = {
    async query(sql: string, values?: (string | number)[]) {
      const { rows, changed } = await session.query(sql, values);
      return { rows, rowCount: Math.max(rows.length, changed) };
    },
    on: () => client,
    off: () => client,
    release: (hasFailed?: boolean) => hasFailed && session.query("ROLLBACK"),
  };
  return { query: client.query, connect: async () => client, end: session.close } as never;
}
