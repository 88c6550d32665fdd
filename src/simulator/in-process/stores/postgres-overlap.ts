// Transactions that are open at once, each on its own connection to a server.
import { setTimeout } from "node:timers/promises";
import type { TableSchema } from "../../language/rows.ts";
import { type OpenTransaction, openTransaction } from "./open-transaction.ts";
import { dialectFor, type PostgresPlace } from "./postgres.ts";
import { connectToServer } from "./postgres-server.ts";
import { type QueryResult, type SqlConnection, sqlStore } from "./sql-store.ts";

const POLL_MS = 2;

/** `watcher` is another connection to the same server, which asks it whether a statement waits. */
export async function openOnServer(
  place: Required<PostgresPlace>,
  tables: readonly TableSchema[],
  watcher: SqlConnection,
): Promise<OpenTransaction> {
  const connection = await connectToServer(place.url);
  const pid = Number((await connection.query("SELECT pg_backend_pid() AS pid")).rows[0]?.pid);
  // The schedule chooses a deadlock's victim, so the server must not. Only some users may set this.
  await connection.query("SET deadlock_timeout = '1min'").catch(() => {});
  const open = await openTransaction(sqlStore(connection, dialectFor(place), tables));
  const ask = (sql: string): Promise<QueryResult> =>
    watcher.inTurn(() => watcher.query(sql, [pid]));
  let running: Promise<unknown> | undefined;
  return {
    execute(operation) {
      const result = open.execute(operation);
      const forget = (): void => {
        running = undefined;
      };
      running = result.then(forget, forget);
      return result;
    },
    async waits() {
      while (running) {
        const sql = "SELECT cardinality(pg_blocking_pids($1)) AS blockers";
        if ((await ask(sql)).rows[0]?.blockers) return true;
        await Promise.race([running, setTimeout(POLL_MS)]);
      }
      return false;
    },
    async end(how) {
      if (running) await ask("SELECT pg_cancel_backend($1)");
      await running;
      await open.end(how).finally(connection.close);
    },
  };
}
