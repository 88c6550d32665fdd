// Row operations as SQL that SQLite and PostgreSQL both accept.
import {
  type ColumnType,
  isLog,
  isRange,
  type Row,
  type RowOperation,
  type TableSchema,
  type Value,
  type Where,
} from "./rows.ts";

/** The ways in which one rendering of a statement differs from another. */
interface Spelling {
  table(name: string): string;
  column(name: string): string;
  value(value: Value): string;
}

export interface ColumnTypes {
  readonly text: string;
  readonly integer: string;
  readonly serial: string;
}

export function quoted(name: string): string {
  return `"${name}"`;
}

export function createTableSql(schema: TableSchema, table: string, types: ColumnTypes): string {
  const columnSql = ([name, type]: [string, ColumnType]): string => {
    if (isLog(schema) && name === "id") return `"id" ${types.serial}`;
    const base = type.startsWith("text") ? types.text : types.integer;
    return `${quoted(name)} ${base}${type.endsWith("?") ? "" : " NOT NULL"}`;
  };
  const parts = Object.entries(schema.columns).map(columnSql);
  if (!isLog(schema)) parts.push(`PRIMARY KEY (${schema.key.map(quoted).join(", ")})`);
  return `CREATE TABLE ${table} (${parts.join(", ")})`;
}

/** The statement's clauses, for the caller to join with spaces or line breaks. */
export function clausesOf(operation: RowOperation, spell: Spelling): string[] {
  const table = spell.table(operation.table);
  switch (operation.op) {
    case "get":
    case "select":
      return [`SELECT * FROM ${table}`, ...whereClause(operation.where, spell)];
    case "delete":
      return [`DELETE FROM ${table}`, ...whereClause(operation.where, spell)];
    case "update": {
      const changes = Object.entries(operation.changes)
        .map(([name, value]) => `${spell.column(name)} = ${spell.value(value)}`)
        .join(", ");
      return [`UPDATE ${table} SET ${changes}`, ...whereClause(operation.where, spell)];
    }
    case "append":
      return [...insertClauses(table, operation.row, spell), "RETURNING id"];
    case "insert":
      return [...insertClauses(table, operation.row, spell), "ON CONFLICT DO NOTHING"];
    case "put": {
      const changes = Object.keys(operation.row)
        .map(spell.column)
        .map((column) => `${column} = excluded.${column}`);
      return [
        ...insertClauses(table, operation.row, spell),
        `ON CONFLICT (${operation.key.map(spell.column).join(", ")})`,
        `DO UPDATE SET ${changes.join(", ")}`,
      ];
    }
  }
}

/** A statement for a person to read, with its values written in. Never sent to a database. */
export function readableSql(operation: RowOperation): string {
  const plain = (name: string): string => name;
  const value = (given: Value): string =>
    typeof given === "string" ? `'${given.replaceAll("'", "''")}'` : String(given ?? "NULL");
  const clauses = clausesOf(operation, { table: plain, column: plain, value });
  if ("lock" in operation) clauses.push("FOR UPDATE");
  return `${clauses.join("\n  ")};`;
}

function insertClauses(table: string, row: Row, spell: Spelling): string[] {
  return [
    `INSERT INTO ${table} (${Object.keys(row).map(spell.column).join(", ")})`,
    `VALUES (${Object.values(row).map(spell.value).join(", ")})`,
  ];
}

function whereClause(where: Where, spell: Spelling): string[] {
  const conditions = Object.entries(where).flatMap(([name, condition]) => {
    const column = spell.column(name);
    if (isRange(condition)) {
      return Object.entries(condition).map(
        ([end, limit]) => `${column} ${end === "below" ? "<" : ">"} ${spell.value(limit)}`,
      );
    }
    return condition === null ? `${column} IS NULL` : `${column} = ${spell.value(condition)}`;
  });
  return conditions.length === 0 ? [] : [`WHERE ${conditions.join(" AND ")}`];
}
