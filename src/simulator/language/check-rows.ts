// SQLite, PostgreSQL and the memory store each convert a wrong value differently, so we refuse it
// first.

import { UsageError } from "../../common/errors.ts";
import { didYouMean } from "../../common/wording.ts";
import {
  type ColumnType,
  isRange,
  type Range,
  type Row,
  type TableSchema,
  type Where,
} from "./rows.ts";

// PostgreSQL cuts names at 63 bytes, and SQLite ignores their case.
const NAME = /^[a-z][a-z0-9_]{0,62}$/;
const COLUMN_TYPES: readonly ColumnType[] = ["text", "integer", "text?", "integer?"];

export function checkSchema(schema: TableSchema): void {
  for (const name of [schema.name, ...Object.keys(schema.columns)]) {
    if (!NAME.test(name)) {
      throw new UsageError(
        `"${name}" cannot name a table or column. Start with a-z, and use at most 63 of a-z, 0-9 and _.`,
      );
    }
  }
  for (const type of Object.values(schema.columns)) {
    if (!COLUMN_TYPES.includes(type)) {
      throw new UsageError(`"${type}" is not a column type.${didYouMean(type, COLUMN_TYPES)}`);
    }
  }
  for (const column of schema.key) {
    if (typeOf(schema, column).endsWith("?")) {
      throw new UsageError(`${schema.name}.${column} is part of the key, so it cannot allow null.`);
    }
  }
}

/** The row with its columns in the table's order, so that equal rows have equal JSON. */
export function wholeRow(schema: TableSchema, row: Row, skip?: string): Row {
  checkIsObject(schema, "A row", row);
  for (const [column, value] of Object.entries(row)) checkValue(schema, column, value);
  if (skip !== undefined && skip in row) {
    throw new UsageError(`The log ${schema.name} numbers its rows itself. Leave out ${skip}.`);
  }
  const columns = Object.keys(schema.columns).filter((column) => column !== skip);
  for (const column of columns) checkValue(schema, column, row[column] ?? null);
  return Object.fromEntries(columns.map((column) => [column, row[column] ?? null]));
}

export function checkChanges(schema: TableSchema, changes: Row): void {
  checkIsObject(schema, "The second argument of update", changes);
  const entries = Object.entries(changes);
  if (entries.length === 0) throw new UsageError(`An update of ${schema.name} changes no column.`);
  for (const [column, value] of entries) {
    checkValue(schema, column, value);
    if (schema.key.includes(column)) {
      throw new UsageError(`${schema.name}.${column} is part of the key and cannot be updated.`);
    }
  }
}

export function checkWhere(schema: TableSchema, where: Where): void {
  checkIsObject(schema, "A where", where);
  for (const [column, condition] of Object.entries(where)) {
    if (isRange(condition)) checkRange(schema, column, condition);
    else checkValue(schema, column, condition);
  }
}

function checkRange(schema: TableSchema, column: string, range: Range): void {
  const ends = Object.entries(range);
  const isWellFormed =
    ends.length > 0 &&
    ends.every(([end, limit]) => ["below", "above"].includes(end) && Number.isSafeInteger(limit));
  if (isWellFormed && typeOf(schema, column).startsWith("integer")) return;
  throw new UsageError(
    `${schema.name}.${column} cannot be compared with ${JSON.stringify(range)}. A range is ` +
      "{ below }, { above } or both, with whole numbers, on an integer column.",
  );
}

function checkIsObject(schema: TableSchema, what: string, value: unknown): void {
  if (typeof value === "object" && value !== null && !Array.isArray(value)) return;
  throw new UsageError(`${what} is an object that maps columns of ${schema.name} to values.`);
}

function checkValue(schema: TableSchema, column: string, value: unknown): void {
  const type = typeOf(schema, column);
  if (value === null ? type.endsWith("?") : fits(type, value)) return;
  const shown = ["string", "object"].includes(typeof value) ? JSON.stringify(value) : String(value);
  throw new UsageError(`${schema.name}.${column} is of type ${type} and cannot hold ${shown}.`);
}

function fits(type: ColumnType, value: unknown): boolean {
  if (type.startsWith("integer")) return Number.isSafeInteger(value);
  return typeof value === "string" && !/[\0\p{Surrogate}]/u.test(value);
}

function typeOf(schema: TableSchema, column: string): ColumnType {
  const type = Object.hasOwn(schema.columns, column) ? schema.columns[column] : undefined;
  if (type) return type;
  const hint = didYouMean(column, Object.keys(schema.columns));
  throw new UsageError(`The table ${schema.name} has no column "${column}".${hint}`);
}
