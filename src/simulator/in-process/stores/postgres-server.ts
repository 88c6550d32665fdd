import pLimit from "p-limit";
import type { Client } from "pg";
import { UsageError } from "../../../common/errors.ts";
import { host } from "../../../common/host.ts";
import { attemptsFor, withAbsoluteFiles } from "./postgres-url.ts";
import type { SqlConnection } from "./sql-store.ts";

const CERTIFICATE_ADVICE =
  " Name its certificate authority with sslrootcert=<file>. sslmode=verify-ca skips the check of its name, and sslmode=no-verify every check.";
const CONNECT_TIMEOUT_MS = 10_000;

/** One URL can take several tries, with TLS and without. This holds the form of each that worked. */
export const workingUrls = new Map<string, string>();

/** Tries the server, and gives the URL in a form that any working folder can use. */
export async function checkPostgresUrl(url: string): Promise<string> {
  await (await connectToServer(url)).close();
  return withAbsoluteFiles(url);
}

export async function connectToServer(url: string): Promise<SqlConnection> {
  const client = await openClient(url);
  return {
    async query(sql, values = []) {
      const result = await client.query(sql, [...values]);
      return { rows: result.rows, changed: result.rowCount ?? 0 };
    },
    inTurn: pLimit(1),
    close: () => client.end(),
  };
}

export async function recordServerVersion(connection: SqlConnection): Promise<void> {
  const { rows } = await connection.query("SHOW server_version");
  // After the number comes the name of the build, such as "(Debian …)", which differs by machine.
  const [version] = String(rows[0]?.server_version).split(" ");
  host().recordVersion("PostgreSQL", `${version} (server)`);
}

async function openClient(url: string): Promise<Client> {
  const { default: pg } = await import("pg");
  const known = workingUrls.get(url);
  let failure: UsageError | undefined;
  for (const connectionString of known ? [known] : attemptsFor(url)) {
    const client = new pg.Client({ connectionString, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
    client.setTypeParser(pg.types.builtins.INT8, Number);
    // A connection that breaks while idle fails its next query, which is where it is reported.
    client.on("error", () => {});
    try {
      await client.connect();
      workingUrls.set(url, connectionString);
      return client;
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      const lacksTls = message.includes("does not support SSL");
      if (failure && lacksTls) break;
      const advice = /certificate/i.test(message) ? CERTIFICATE_ADVICE : "";
      failure = new UsageError(
        `Cannot use the PostgreSQL server at ${client.host}:${client.port}: ${message || code}.${advice}`,
      );
      // Only the server's choice for or against TLS is worth another try, never a bad certificate.
      if (!lacksTls && !message.includes("pg_hba.conf")) break;
    }
  }
  throw failure;
}
