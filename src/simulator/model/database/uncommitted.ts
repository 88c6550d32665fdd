// What a transaction has locked and written so far, which no other transaction can see.
import { orderOf, type Row, type Rows, type TableSchema } from "../../language/rows.ts";
import { sorted } from "./memory-rows.ts";

/** A row's table and key, as one string. */
export type RowName = string;

export interface Lock {
  readonly table: string;
  /** What was written: null if the row was deleted, and nothing if it is only locked. */
  readonly row?: Row | null;
  /** The transaction has deleted this row. If it inserts the key again, that is a new row. */
  readonly deleted?: true;
}

export type Locks = Readonly<Record<RowName, Lock>>;

/** A statement that has begun, and waits for a row that another transaction has locked. */
export interface Wait {
  /** The rows that it saw when it began and has yet to lock. It waits for the first. */
  readonly rest: readonly RowName[];
  readonly found: readonly Row[];
}

export interface Uncommitted {
  /** Within one engine, equal contents share one object and one id. */
  readonly id: number;
  readonly locks: Locks;
  readonly wait?: Wait;
}

export const NOTHING_UNCOMMITTED: Uncommitted = { id: 0, locks: {} };

export function nameOf(schema: TableSchema, row: Readonly<Record<string, unknown>>): RowName {
  return JSON.stringify([schema.name, ...orderOf(schema).map((column) => row[column])]);
}

/** A table as one transaction sees it: the committed rows, with its own writes applied. */
export function tableSeen(schema: TableSchema, committed: Rows, locks: Locks): readonly Row[] {
  const rows = committed[schema.name] ?? [];
  const writes = Object.values(locks).filter(({ table }) => table === schema.name);
  if (writes.length === 0) return rows;
  const untouched = rows.filter((row) => locks[nameOf(schema, row)]?.row === undefined);
  return sorted(schema, [...untouched, ...writes.flatMap(({ row }) => (row ? [row] : []))]);
}
