import pLimit from "p-limit";
import type { TableSchema } from "../language/rows.ts";
import { initialRows } from "../model/database/memory-rows.ts";
import { runAlone } from "../model/database/read-committed.ts";
import type { Database, Store } from "./store.ts";

export function memoryDatabase(tables: readonly TableSchema[]): Database {
  let committed = initialRows(tables);
  const inTurn = pLimit(1);
  const store: Store = {
    transaction: (body) =>
      inTurn(async () => {
        let uncommitted = committed;
        const value = await body(async (operation) => {
          const { rows, result } = runAlone(tables, uncommitted, operation);
          uncommitted = rows;
          return result;
        });
        committed = uncommitted;
        return value;
      }),
    async close() {},
  };
  return { connect: async () => store, async dispose() {} };
}
