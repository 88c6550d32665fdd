// Tables as plain arrays of rows, in key order.
import {
  isRange,
  orderOf,
  type Row,
  type Rows,
  type TableSchema,
  type Where,
} from "../../language/rows.ts";

export function initialRows(tables: readonly TableSchema[]): Rows {
  return Object.fromEntries(tables.map((table) => [table.name, sorted(table, table.initialRows)]));
}

export function matcher(where: Where): (row: Row) => boolean {
  const conditions = Object.entries(where);
  return (row) =>
    conditions.every(([column, condition]) => {
      const value = row[column];
      if (!isRange(condition)) return value === condition;
      const { above = -Infinity, below = Infinity } = condition;
      return typeof value === "number" && above < value && value < below;
    });
}

export function sorted(schema: TableSchema, rows: readonly Row[]): readonly Row[] {
  return rows.toSorted((a, b) => compare(schema, a, b));
}

function compare(schema: TableSchema, a: Row, b: Row): number {
  const column = orderOf(schema).find((name) => a[name] !== b[name]);
  if (column === undefined) return 0;
  return (a[column] ?? "") < (b[column] ?? "") ? -1 : 1;
}
