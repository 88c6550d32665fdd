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

/** Where a database lives, as plain data that another process can be sent. */
export type Address =
  | { readonly store: "sqlite"; readonly file: string }
  | { readonly store: "postgres"; readonly url?: string; readonly schema: string };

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
