// Row operations as pure functions, with no locks and no other transaction. For transactions that
// overlap, see read-committed.ts.
import {
  isRange,
  type OperationResult,
  orderOf,
  type Row,
  type RowOperation,
  type Rows,
  schemaNamed,
  type TableSchema,
  type Where,
} from "../../language/rows.ts";

export function initialRows(tables: readonly TableSchema[]): Rows {
  return Object.fromEntries(tables.map((table) => [table.name, sorted(table, table.initialRows)]));
}

export function applyOperation(
  tables: readonly TableSchema[],
  rows: Rows,
  operation: RowOperation,
): { rows: Rows; result: OperationResult } {
  const schema = schemaNamed(tables, operation.table);
  const before = rows[schema.name] ?? [];
  const [after, result] = applyToTable(schema, before, operation);
  return { rows: after === before ? rows : { ...rows, [schema.name]: after }, result };
}

function applyToTable(
  schema: TableSchema,
  table: readonly Row[],
  operation: RowOperation,
): [readonly Row[], OperationResult] {
  switch (operation.op) {
    case "get":
      return [table, table.find(matcher(operation.where)) ?? null];
    case "select":
      return [table, table.filter(matcher(operation.where))];
    case "append": {
      const id = table.length + 1;
      return [[...table, { id, ...operation.row }], id];
    }
    case "insert":
    case "put": {
      const others = table.filter((row) => compare(schema, row, operation.row) !== 0);
      if (operation.op === "insert" && others.length < table.length) return [table, false];
      return [sorted(schema, [...others, operation.row]), operation.op === "insert" ? true : 1];
    }
    case "update": {
      const matches = matcher(operation.where);
      const updated = table.map((row) => (matches(row) ? { ...row, ...operation.changes } : row));
      return [updated, table.filter(matches).length];
    }
    case "delete": {
      const matches = matcher(operation.where);
      const kept = table.filter((row) => !matches(row));
      return [kept, table.length - kept.length];
    }
  }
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
