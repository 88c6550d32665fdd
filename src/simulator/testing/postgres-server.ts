import { randomUUID } from "node:crypto";
import pg from "pg";
import { beforeAll, describe, inject } from "vitest";
import { postgresDir } from "./postgres-process.ts";

/** A suite that needs a program. Without it the suite says so and is skipped, except in CI. */
export function describeIfFound(found, what, name, body) {
  const skips = !found && !process.env.LOST_REPLY_NO_SKIP;
  if (skips) console.warn(`Skipping "${name}": it needs ${what}.`);
  describe.skipIf(skips)(`${name} (needs ${what})`, body);
}

/** Makes a database on the server that all test files share, and returns its URL. */
export async function newDatabase() {
  const { url } = inject("postgres");
  if (!url) throw new Error("PostgreSQL's initdb and postgres programs were not found.");
  const name = `test_${randomUUID().slice(0, 8)}`;
  const admin = new pg.Client(url);
  await admin.connect();
  await admin.query(`CREATE DATABASE ${name}`).finally(() => admin.end());
  return url.replace(/\w+$/, name);
}

/** A suite with a database of its own. `server.url` is set once its tests run. */
export function describeWithServer(name, body) {
  describeIfFound(postgresDir, "a PostgreSQL server", name, () => {
    const server = { dir: inject("postgres").dir };
    beforeAll(async () => {
      server.url = await newDatabase();
    });
    body(server);
  });
}
