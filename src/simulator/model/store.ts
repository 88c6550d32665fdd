import { didYouMean } from "../../common/nearest-name.ts";
import { UsageError } from "../../common/usage-error.ts";
import type { OperationResult, RowOperation, Rows, TableSchema } from "../language/rows.ts";

export type Execute = (operation: RowOperation) => Promise<OperationResult>;

/** One connection to one database. */
export interface Store {
  /** Commits when the body resolves and rolls back when it rejects. Transactions take turns. */
  transaction<T>(body: (execute: Execute) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

/** A database outlives its connections, which is what lets a new pass recover. */
export interface Database {
  connect(): Promise<Store>;
  /** Removes what the database holds on a server. Files are left to their folder's owner. */
  dispose(): Promise<void>;
}

export function readRows(store: Store, tables: readonly TableSchema[]): Promise<Rows> {
  return store.transaction(async (execute) => {
    const rows: Record<string, OperationResult> = {};
    for (const { name } of tables) {
      rows[name] = await execute({ op: "select", table: name, where: {} });
    }
    return rows as Rows;
  });
}

export async function withStore<T>(
  database: Database,
  use: (store: Store) => Promise<T>,
): Promise<T> {
  const store = await database.connect();
  try {
    return await use(store);
  } finally {
    await store.close();
  }
}

export function schemaNamed(tables: readonly TableSchema[], name: string): TableSchema {
  const schema = tables.find((table) => table.name === name);
  if (schema) return schema;
  const hint = didYouMean(
    name,
    tables.map((table) => table.name),
  );
  throw new UsageError(`The table ${name} is not among this side's tables.${hint}`);
}

export type InTurn = <T>(work: () => Promise<T>) => Promise<T>;

/** A connection has one transaction open at a time, so overlapping callers queue up. */
export function takingTurns(): InTurn {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const turn = last.then(work);
    last = turn.catch(() => {});
    return turn;
  };
}
