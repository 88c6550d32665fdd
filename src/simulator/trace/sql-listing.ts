import { readableSql } from "../language/sql.ts";
import type { TransactionRecord } from "./trace.ts";

/** A transaction of a trace as SQL, with its values written in. */
export function sqlOf({ statements, committed }: TransactionRecord): string {
  const body = statements.map(({ operation }) => readableSql(operation));
  return ["BEGIN;", ...body, committed ? "COMMIT;" : "ROLLBACK;"].join("\n");
}
