// Transactions that stay open between statements, so that a replay can take them in any order.
import { setTimeout } from "node:timers/promises";
import type { Execute, Store } from "../../driver/store.ts";
import type { TableSchema } from "../../language/rows.ts";
import { dialectFor, type PostgresPlace } from "./postgres.ts";
import { connectToServer } from "./postgres-server.ts";
import { type QueryResult, type SqlConnection, sqlStore } from "./sql-store.ts";

const POLL_MS = 2;

/** A transaction whose statements come one at a time, from outside. */
export interface OpenTransaction {
  readonly execute: Execute;
  end(how: "commit" | "rollback"): Promise<void>;
  /** On a server: whether the statement that is running waits for a lock, and does not end. */
  waits?(): Promise<boolean>;
}

class RollBack extends Error {}

export function openTransaction(store: Store): Promise<OpenTransaction> {
  return new Promise((opened, failed) => {
    const over: Promise<void> = store
      .transaction(
        (execute) =>
          new Promise<void>((commit, rollBack) => {
            const end = (how: "commit" | "rollback"): Promise<void> => {
              if (how === "commit") commit();
              else rollBack(new RollBack());
              return over;
            };
            opened({ execute, end });
          }),
      )
      .catch((error) => {
        if (!(error instanceof RollBack)) throw error;
      });
    over.catch(failed);
  });
}

/**
 * Opens it on a new connection to a server, so that it can overlap with others. `watcher` is another
 * connection to the same server, over which we ask whether a statement waits.
 */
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
