// The part of a store that is the same on every SQL engine.

import type { LimitFunction } from "p-limit";
import type { Store } from "../../driver/store.ts";
import {
  type OperationResult,
  orderOf,
  type Row,
  type RowOperation,
  schemaNamed,
  type TableSchema,
  type Value,
} from "../../language/rows.ts";
import { type ColumnTypes, clausesOf, createTableSql, quoted } from "../../language/sql.ts";

export interface QueryResult {
  readonly rows: readonly Row[];
  readonly changed: number;
}

export interface SqlConnection {
  query(sql: string, values?: readonly Value[]): Promise<QueryResult>;
  /** A connection has one transaction open at a time, so its users queue up here. */
  readonly inTurn: LimitFunction;
  close(): Promise<void>;
}

export interface Dialect {
  readonly begin: string;
  readonly types: ColumnTypes;
  readonly forUpdate: string;
  table(name: string): string;
  placeholder(position: number): string;
}

export function sqlStore(
  connection: SqlConnection,
  dialect: Dialect,
  tables: readonly TableSchema[],
): Store {
  return {
    transaction: (body) =>
      inTransaction(connection, dialect, () =>
        body((operation) => execute(connection, dialect, tables, operation)),
      ),
    close: () => connection.close(),
  };
}

/** Creates the tables with their first rows. The caller holds the transaction. */
export async function createTables(
  connection: SqlConnection,
  dialect: Dialect,
  tables: readonly TableSchema[],
): Promise<void> {
  for (const schema of tables) {
    await connection.query(createTableSql(schema, dialect.table(schema.name), dialect.types));
    for (const row of schema.initialRows) {
      await execute(connection, dialect, tables, { op: "insert", table: schema.name, row });
    }
  }
}

export function inTransaction<T>(
  connection: SqlConnection,
  dialect: Dialect,
  body: () => Promise<T>,
): Promise<T> {
  return connection.inTurn(async () => {
    await connection.query(dialect.begin);
    try {
      const value = await body();
      await connection.query("COMMIT");
      return value;
    } catch (error) {
      // The engine may have ended the transaction itself; the first error is the one to report.
      await connection.query("ROLLBACK").catch(() => {});
      throw error;
    }
  });
}

async function execute(
  connection: SqlConnection,
  dialect: Dialect,
  tables: readonly TableSchema[],
  operation: RowOperation,
): Promise<OperationResult> {
  const schema = schemaNamed(tables, operation.table);
  const values: Value[] = [];
  const clauses = clausesOf(operation, {
    table: dialect.table,
    column: quoted,
    value: (value) => dialect.placeholder(values.push(value)),
  });
  if (operation.op === "get" || operation.op === "select") {
    clauses.push(`ORDER BY ${orderOf(schema).map(quoted).join(", ")}`);
  }
  if (operation.op === "get") clauses.push("LIMIT 1");
  if ("lock" in operation) clauses.push(dialect.forUpdate);
  const { rows, changed } = await connection.query(clauses.join(" "), values);
  switch (operation.op) {
    case "get":
      return rows[0] ?? null;
    case "select":
      return rows;
    case "append":
      return Number(rows[0]?.id);
    case "insert":
      return changed === 1;
    default:
      return changed;
  }
}
