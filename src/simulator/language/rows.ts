import { UsageError } from "../../common/errors.ts";
import { didYouMean } from "../../common/wording.ts";

export type Value = string | number | null;
export type Row = Readonly<Record<string, Value>>;

/** Every row of one database, by table name, in key order. */
export type Rows = Readonly<Record<string, readonly Row[]>>;

/** A question mark lets the column hold null. */
export type ColumnType = "text" | "integer" | "text?" | "integer?";

export interface TableSchema {
  readonly name: string;
  readonly columns: Readonly<Record<string, ColumnType>>;
  /** The unique columns. A log has none: the store numbers its rows in `id`. */
  readonly key: readonly string[];
  readonly initialRows: readonly Row[];
}

/** Both ends are left out of the range. */
export interface Range {
  readonly below?: number;
  readonly above?: number;
}

type Condition = Value | Range;
export type Where = Readonly<Record<string, Condition>>;

export type RowOperation = { readonly table: string } & (
  | { readonly op: "get" | "select"; readonly where: Where; readonly lock?: true }
  | { readonly op: "delete"; readonly where: Where }
  | { readonly op: "insert"; readonly row: Row }
  | { readonly op: "append"; readonly row: Row }
  | { readonly op: "put"; readonly row: Row; readonly key: readonly string[] }
  | { readonly op: "update"; readonly where: Where; readonly changes: Row }
);

/** get: a row or null. select: rows. insert: whether it did. append: the id. Others: a count. */
export type OperationResult = Row | readonly Row[] | boolean | number | null;

export function isLog(schema: TableSchema): boolean {
  return schema.key.length === 0;
}

export function orderOf(schema: TableSchema): readonly string[] {
  return isLog(schema) ? ["id"] : schema.key;
}

export function isRange(condition: Condition): condition is Range {
  return typeof condition === "object" && condition !== null;
}

export function schemaNamed(tables: readonly TableSchema[], name: string): TableSchema {
  const schema = tables.find((table) => table.name === name);
  if (schema) return schema;
  const names = tables.map((table) => table.name);
  throw new UsageError(
    `The table ${name} is not among this side's tables.${didYouMean(name, names)}`,
  );
}
