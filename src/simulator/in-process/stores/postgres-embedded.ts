import { setFlagsFromString } from "node:v8";
import type { PGlite } from "@electric-sql/pglite";
import pLimit from "p-limit";
import { host } from "../../../common/host.ts";
import type { Row } from "../../language/rows.ts";
import type { SqlConnection } from "./sql-store.ts";

let session: Promise<SqlConnection> | undefined;

/** PGlite has one session and takes seconds to start, so a process shares one until it ends. */
export function embeddedSession(): Promise<SqlConnection> {
  session ??= start();
  return session;
}

async function start(): Promise<SqlConnection> {
  // Optimising the engine's WebAssembly doubles its start-up time, and saves little on so few rows.
  setFlagsFromString("--liftoff-only");
  const { PGlite } = await import("@electric-sql/pglite");
  const engine: PGlite = await PGlite.create({
    // Its files are in memory, so there is nothing to flush, and small log files are made sooner.
    // The default buffer cache of 128 MB would only be a second copy of them.
    initDbStartParams: ["--no-sync", "--wal-segsize=1", "-c", "shared_buffers=8MB"],
    // A prepared transaction stays open while the one session runs another: that is how two overlap.
    startParams: [...PGlite.defaultStartParams, "-c", "max_prepared_transactions=2"],
  });
  // An open engine keeps a timer running, which would hold the process for ten seconds.
  host().onFinish(() => {
    session = undefined;
    return engine.close();
  });
  const { rows } = await engine.query<{ server_version: string }>("SHOW server_version");
  host().recordVersion("PostgreSQL", `${rows[0]?.server_version} (PGlite)`);
  return {
    async query(sql, values = []) {
      const result = await engine.query<Row>(sql, [...values]);
      return { rows: result.rows, changed: result.affectedRows ?? 0 };
    },
    inTurn: pLimit(1),
    async close() {},
  };
}
