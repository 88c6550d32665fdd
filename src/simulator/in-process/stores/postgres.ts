import { randomUUID } from "node:crypto";
import { messageOf, UsageError } from "../../../common/errors.ts";
import { host } from "../../../common/host.ts";
import { cleanUpIfKilled } from "../../../common/processes/janitor.ts";
import type { Database } from "../../driver/store.ts";
import type { TableSchema } from "../../language/rows.ts";
import { quoted } from "../../language/sql.ts";
import { embeddedSession } from "./postgres-embedded.ts";
import { connectToServer, recordServerVersion, workingUrls } from "./postgres-server.ts";
import {
  createTables,
  type Dialect,
  inTransaction,
  type SqlConnection,
  sqlStore,
} from "./sql-store.ts";

/** A schema of our own making, on a server or, without a URL, in the embedded engine. */
export interface PostgresPlace {
  readonly url?: string;
  readonly schema: string;
}

export function newSchemaName(): string {
  return `lost_reply_${randomUUID().replaceAll("-", "")}`;
}

export async function createPostgres(
  place: PostgresPlace,
  tables: readonly TableSchema[],
): Promise<void> {
  const dialect = dialectFor(place);
  await withConnection(place, (connection) =>
    inTransaction(connection, dialect, async () => {
      if (place.url !== undefined) await recordServerVersion(connection);
      await connection.query(`CREATE SCHEMA ${quoted(place.schema)}`).catch((error) => {
        throw new UsageError(
          `Each run needs a schema of its own, and PostgreSQL refused one: ${messageOf(error)}.`,
        );
      });
      dropOnFinish(place);
      await createTables(connection, dialect, tables);
    }),
  );
}

export function postgresDatabase(place: PostgresPlace, tables: readonly TableSchema[]): Database {
  return {
    connect: async () => sqlStore(await connect(place), dialectFor(place), tables),
    dispose: () => dropSchema(place),
  };
}

/** For each schema on a server, the function that cancels the janitor's duty to drop it. */
const undropped = new Map<string, () => void>();

/** An interrupted run never reaches its own clean-up, and a server would keep the schema for good. */
function dropOnFinish(place: PostgresPlace): void {
  if (place.url === undefined) return;
  const url = workingUrls.get(place.url) ?? place.url;
  undropped.set(place.schema, cleanUpIfKilled({ postgres: { url, sql: dropSql(place) } }));
  host().onFinish(async () => {
    if (undropped.has(place.schema)) await dropSchema(place);
  });
}

function dropSql({ schema }: PostgresPlace): string {
  return `DROP SCHEMA IF EXISTS ${quoted(schema)} CASCADE`;
}

async function dropSchema(place: PostgresPlace): Promise<void> {
  const sql = dropSql(place);
  await withConnection(place, (connection) => connection.inTurn(() => connection.query(sql)));
  undropped.get(place.schema)?.();
  undropped.delete(place.schema);
}

export function dialectFor({ schema }: PostgresPlace): Dialect {
  return {
    // The isolation level is stated, because a server can have another default.
    begin: "BEGIN ISOLATION LEVEL READ COMMITTED",
    types: {
      text: 'text COLLATE "C"',
      integer: "bigint",
      serial: "bigint GENERATED ALWAYS AS IDENTITY",
    },
    forUpdate: "FOR UPDATE",
    table: (name) => `${quoted(schema)}.${quoted(name)}`,
    placeholder: (position) => `$${position}`,
  };
}

/** A session for a chapter's own SQL, on the build's server or in the embedded engine. */
export function postgresSession(): Promise<Pick<SqlConnection, "query" | "close">> {
  return connect({ url: host().postgresUrl });
}

function connect({ url }: Pick<PostgresPlace, "url">): Promise<SqlConnection> {
  return url === undefined ? embeddedSession() : connectToServer(url);
}

export async function withConnection<T>(
  place: PostgresPlace,
  use: (connection: SqlConnection) => Promise<T>,
): Promise<T> {
  const connection = await connect(place);
  try {
    return await use(connection);
  } finally {
    await connection.close();
  }
}
