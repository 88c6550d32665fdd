import type { Client } from "pg";
import { host } from "../../../common/host.ts";
import { UsageError } from "../../../common/usage-error.ts";
import { takingTurns } from "../../model/store.ts";
import type { SqlConnection } from "./sql-store.ts";

const CONNECT_TIMEOUT_MS = 10_000;

export async function checkPostgresUrl(url: string): Promise<void> {
  await (await connectToServer(url)).close();
}

export async function connectToServer(url: string): Promise<SqlConnection> {
  const client = await openClient(url);
  return {
    async query(sql, values = []) {
      const result = await client.query(sql, [...values]);
      return { rows: result.rows, changed: result.rowCount ?? 0 };
    },
    inTurn: takingTurns(),
    close: () => client.end(),
  };
}

export async function recordServerVersion(connection: SqlConnection): Promise<void> {
  const { rows } = await connection.query("SHOW server_version");
  // The rest names the distribution's build, which says more about the machine than the engine.
  const [version] = String(rows[0]?.server_version).split(" ");
  host().recordVersion("PostgreSQL", `${version} (server)`);
}

async function openClient(url: string): Promise<Client> {
  const { default: pg } = await import("pg");
  // The URL holds a password, so no message quotes it.
  const badUrl = new UsageError(
    "--postgres-url must look like postgres://user:password@host:5432/database, " +
      "with special characters in the password percent-encoded.",
  );
  if (!isWellFormed(url)) throw badUrl;
  let client: Client;
  try {
    client = new pg.Client({ connectionString: url, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
  } catch {
    throw badUrl;
  }
  client.setTypeParser(pg.types.builtins.INT8, Number);
  // A connection that breaks while idle fails its next query, which is where it is reported.
  client.on("error", () => {});
  try {
    await client.connect();
    return client;
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    throw new UsageError(
      `Cannot use the PostgreSQL server at ${client.host}:${client.port}: ${message || code}.`,
    );
  }
}

/** An unescaped / ? or # in a password would turn pieces of it into a host, port or database. */
function isWellFormed(url: string): boolean {
  const afterAuthority = /^postgres(?:ql)?:\/\/[^/?#]*(.*)$/.exec(url)?.[1];
  return afterAuthority !== undefined && !afterAuthority.includes("@");
}
