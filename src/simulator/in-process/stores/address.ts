import type { Address, Database } from "../../driver/store.ts";
import type { TableSchema } from "../../language/rows.ts";
import { createPostgres, postgresDatabase } from "./postgres.ts";
import { createSqlite, sqliteDatabase } from "./sqlite.ts";

export async function createDatabase(
  address: Address,
  tables: readonly TableSchema[],
): Promise<Database> {
  if (address.store === "sqlite") await createSqlite(address, tables);
  else await createPostgres(address, tables);
  return databaseAt(address, tables);
}

export function databaseAt(address: Address, tables: readonly TableSchema[]): Database {
  return address.store === "sqlite"
    ? sqliteDatabase(address, tables)
    : postgresDatabase(address, tables);
}
