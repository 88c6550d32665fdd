import Sqlite from "better-sqlite3";
import pLimit from "p-limit";
import { UsageError } from "../../../common/errors.ts";
import { host } from "../../../common/host.ts";
import { missingBindingsAdvice } from "../../../common/sqlite.ts";
import type { Database } from "../../driver/store.ts";
import type { Row, TableSchema } from "../../language/rows.ts";
import { quoted } from "../../language/sql.ts";
import {
  createTables,
  type Dialect,
  inTransaction,
  type SqlConnection,
  sqlStore,
} from "./sql-store.ts";

const dialect: Dialect = {
  // A deferred transaction that reads first can fail at its first write instead of waiting.
  begin: "BEGIN IMMEDIATE",
  types: { text: "TEXT", integer: "INTEGER", serial: "INTEGER PRIMARY KEY" },
  // One transaction at a time has the whole file, so there is nothing left to lock.
  forUpdate: "",
  table: quoted,
  placeholder: () => "?",
};

export interface SqliteFile {
  readonly file: string;
  /**
   * Whether each commit waits for the disk. Without that wait a commit still outlives a killed
   * process, which is all that a case needs. It may not outlive a power cut.
   */
  readonly waitsForDisk?: boolean;
}

export async function createSqlite(
  place: SqliteFile,
  tables: readonly TableSchema[],
): Promise<void> {
  const connection = connect(place, { fileMustExist: false });
  try {
    await inTransaction(connection, dialect, () => createTables(connection, dialect, tables));
    const { rows } = await connection.query("SELECT sqlite_version() AS version");
    host().recordVersion("SQLite", String(rows[0]?.version));
  } finally {
    await connection.close();
  }
}

/** For a setting that the file itself remembers, such as "journal_mode = WAL". */
export async function setPragma(file: string, setting: string): Promise<void> {
  const connection = connect({ file, waitsForDisk: true }, { fileMustExist: true });
  await connection.query(`PRAGMA ${setting}`).finally(connection.close);
}

export function sqliteDatabase(place: SqliteFile, tables: readonly TableSchema[]): Database {
  return {
    connect: async () => sqlStore(connect(place, { fileMustExist: true }), dialect, tables),
    async dispose() {},
  };
}

function connect({ file, waitsForDisk }: SqliteFile, options: Sqlite.Options): SqlConnection {
  const database = open(file, options);
  if (!waitsForDisk) database.pragma("synchronous = OFF");
  return {
    async query(sql, values = []) {
      const statement = database.prepare(sql);
      if (statement.reader) return { rows: statement.all(values) as Row[], changed: 0 };
      return { rows: [], changed: statement.run(values).changes };
    },
    inTurn: pLimit(1),
    async close() {
      database.close();
    },
  };
}

function open(file: string, options: Sqlite.Options): Sqlite.Database {
  try {
    return new Sqlite(file, options);
  } catch (error) {
    const advice = missingBindingsAdvice(error);
    throw advice ? new UsageError(advice) : error;
  }
}
