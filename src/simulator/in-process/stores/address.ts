import type { TableSchema } from "../../language/rows.ts";
import { createPostgres, type PostgresPlace, postgresDatabase } from "./postgres.ts";
import { createSqlite, sqliteDatabase } from "./sqlite.ts";
import type { Database } from "./store.ts";

/** Where a database lives, as plain data that another process can be sent. */
export type Address =
  | { readonly store: "sqlite"; readonly file: string }
  | ({ readonly store: "postgres" } & PostgresPlace);

export async function createDatabase(
  address: Address,
  tables: readonly TableSchema[],
): Promise<Database> {
  if (address.store === "sqlite") await createSqlite(address.file, tables);
  else await createPostgres(address, tables);
  return databaseAt(address, tables);
}

export function databaseAt(address: Address, tables: readonly TableSchema[]): Database {
  return address.store === "sqlite"
    ? sqliteDatabase(address.file, tables)
    : postgresDatabase(address, tables);
}
