import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import type { PGlite, PGliteOptions } from "@electric-sql/pglite";
import pLimit from "p-limit";
import { host } from "../../../common/host.ts";
import { dependencyDir, packageAt } from "../../../common/package-info.ts";
import { compiledDir } from "../../../common/sources.js";
import type { Row } from "../../language/rows.ts";
import type { SqlConnection } from "./sql-store.ts";

let session: Promise<SqlConnection> | undefined;

/** PGlite has one session and is slow to start, so a process shares one until it ends. */
export function embeddedSession(): Promise<SqlConnection> {
  session ??= start();
  return session;
}

/** `initdb` takes twice as long as the start itself, so the compiler runs it and keeps its files. */
export function emptyClusterPath(): string {
  const version = packageAt(dependencyDir("@electric-sql/pglite"))?.version;
  return join(compiledDir, `empty-postgres-${version}.tar.gz`);
}

export async function makeEmptyCluster(): Promise<Uint8Array> {
  // Its files are in memory, so there is nothing to flush, and small log files are made sooner.
  const engine = await createEngine({ initDbStartParams: ["--no-sync", "--wal-segsize=1"] });
  const archive = await engine.dumpDataDir("gzip").finally(() => engine.close());
  return new Uint8Array(await archive.arrayBuffer());
}

async function createEngine(options: PGliteOptions): Promise<PGlite> {
  // Optimising the engine's WebAssembly doubles its start-up time, and saves little on so few rows.
  setFlagsFromString("--liftoff-only");
  const { PGlite } = await import("@electric-sql/pglite");
  // A prepared transaction stays open while the one session runs another: that is how two overlap.
  // The default buffer cache of 128 MB would only be a second copy of the files.
  const settings = ["-c", "max_prepared_transactions=2", "-c", "shared_buffers=8MB"];
  return PGlite.create({ ...options, startParams: [...PGlite.defaultStartParams, ...settings] });
}

async function start(): Promise<SqlConnection> {
  const files = new Blob([readFileSync(emptyClusterPath())], { type: "application/x-gzip" });
  const engine = await createEngine({ loadDataDir: files });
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
