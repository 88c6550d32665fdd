import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll } from "vitest";
import {
  pgBouncer,
  serverFolder,
  startDaemon,
} from "../../../src/simulator/testing/postgres-process.ts";
import { describeIfFound } from "../../../src/simulator/testing/postgres-server.ts";

/** PgBouncer with its defaults, but in transaction mode and on a Unix socket only. */
export function describeWithPgBouncer(name, server, body) {
  describeIfFound(pgBouncer, "PgBouncer", name, () => {
    let dir;
    beforeAll(async () => {
      const folder = serverFolder();
      dir = folder.path;
      writeFileSync(join(dir, "users.txt"), '"tester" "s3cret-pw"\n');
      const settings = [
        "[databases]",
        `* = host=${server.dir}`,
        "[pgbouncer]",
        `unix_socket_dir = ${dir}`,
        "auth_file = users.txt",
        "pool_mode = transaction",
      ];
      writeFileSync(join(dir, "settings.ini"), settings.join("\n"));
      const child = await startDaemon(
        pgBouncer,
        ["settings.ini"],
        dir,
        "process up",
      );
      return () => child.kill().then(folder.remove);
    });
    body(
      (database) =>
        `postgres://tester:s3cret-pw@${encodeURIComponent(dir)}:6432/${database}`,
    );
  });
}
