import { checkOptionNames } from "../../common/check-input.ts";
import { UsageError } from "../../common/errors.ts";
import { checkChanges, checkSchema, checkWhere, wholeRow } from "./check-rows.ts";
import { step } from "./mistakes.ts";
import type { ColumnType, Range, Row, RowOperation, TableSchema, Where } from "./rows.ts";
import type { Statements } from "./steps.ts";

interface ValueTypes {
  text: string;
  integer: number;
  "text?": string | null;
  "integer?": number | null;
}
type Columns = Readonly<Record<string, ColumnType>>;
type RowOf<C extends Columns> = { readonly [Name in keyof C]: ValueTypes[C[Name]] };
type Match<R> = { readonly [Name in keyof R]?: R[Name] | Range };

interface ReadOptions {
  /** `FOR UPDATE`: nobody else can change the rows that it finds until this transaction ends. */
  readonly lock?: boolean;
}

interface Readable<R> extends TableSchema {
  /** The first matching row in key order. */
  get(where: Match<R>, options?: ReadOptions): Statements<R | undefined>;
  select(where: Match<R>, options?: ReadOptions): Statements<readonly R[]>;
}

export interface Table<R> extends Readable<R> {
  /** Inserts the row unless its key is taken, and says whether it did. */
  insert(row: R): Statements<boolean>;
  /** Inserts the row, or overwrites the one with its key. */
  put(row: R): Statements<number>;
  /** Changes the matching rows and counts them. */
  update(where: Match<R>, changes: Partial<R>): Statements<number>;
  delete(where: Match<R>): Statements<number>;
}

export interface Log<R> extends Readable<R & { readonly id: number }> {
  /** Adds a row, whatever is there already, and gives its id. */
  append(row: R): Statements<number>;
}

const WRITES_BY_KEY = ["insert", "put", "update", "delete"];

export type RowIn<T> = T extends Readable<infer R> ? R : never;

/** A table that is unique on its key. */
export function defineTable<const C extends Columns>(
  name: string,
  columns: C,
  options: { key: readonly (keyof C & string)[]; initialRows?: readonly RowOf<C>[] },
): Table<RowOf<C>> {
  checkOptionNames(options ?? {}, ["key", "initialRows"]);
  const { key, initialRows = [] } = options ?? {};
  if (!Array.isArray(key) || key.length === 0) {
    throw new UsageError(
      `The table ${name} needs a key, such as { key: ["id"] }, or use defineLog.`,
    );
  }
  const schema: TableSchema = { name, columns, key, initialRows };
  checkSchema(schema);
  return withSteps<Table<RowOf<C>>>({
    ...readable(schema),
    ...lacking(`The table ${name} has a key: use insert or put`, ["append"]),
    initialRows: initialRows.map((row) => wholeRow(schema, row)),
    insert: (row) => statement({ op: "insert", table: name, row: wholeRow(schema, row) }),
    put: (row) => statement({ op: "put", table: name, row: wholeRow(schema, row), key }),
    update(where, changes) {
      checkChanges(schema, changes as Row);
      return statement({ op: "update", ...matching(schema, where), changes: changes as Row });
    },
    delete: (where) => statement({ op: "delete", ...matching(schema, where) }),
  });
}

/** A table that only grows, and has no unique key. */
export function defineLog<const C extends Columns>(name: string, columns: C): Log<RowOf<C>> {
  if ("id" in columns)
    throw new UsageError(`The log ${name} already has the column id. Leave it out.`);
  const numbered: Columns = { id: "integer", ...columns };
  const schema: TableSchema = { name, columns: numbered, key: [], initialRows: [] };
  checkSchema(schema);
  return withSteps<Log<RowOf<C>>>({
    ...readable(schema),
    ...lacking(`The log ${name} only grows: use append, or defineTable`, WRITES_BY_KEY),
    append: (row) => statement({ op: "append", table: name, row: wholeRow(schema, row, "id") }),
  });
}

function withSteps<T extends object>(table: T): T {
  const members = Object.entries(table).map(([name, member]) => [
    name,
    typeof member === "function" ? step(member) : member,
  ]);
  return Object.fromEntries(members) as T;
}

function readable<R>(schema: TableSchema): Readable<R> {
  return {
    ...schema,
    *get(where, options) {
      const read = { ...matching(schema, where), ...locking(options) };
      return (yield* statement<R | null>({ op: "get", ...read })) ?? undefined;
    },
    select: (where, options) =>
      statement({ op: "select", ...matching(schema, where), ...locking(options) }),
  };
}

function locking(options: ReadOptions = {}): { lock?: true } {
  checkOptionNames(options, ["lock"]);
  return options.lock ? { lock: true } : {};
}

/**
 * A protocol file is not type-checked, so a log's operation on a table, or the reverse, needs a
 * clear error.
 */
function lacking(advice: string, operations: readonly string[]): object {
  const refuse = (operation: string) => (): never => {
    throw new UsageError(`${advice}. It has no ${operation}.`);
  };
  return Object.fromEntries(operations.map((operation) => [operation, refuse(operation)]));
}

function matching(schema: TableSchema, where: object): { table: string; where: Where } {
  checkWhere(schema, where as Where);
  return { table: schema.name, where: where as Where };
}

function* statement<T>(operation: RowOperation): Statements<T> {
  return (yield { kind: "statement", operation }) as T;
}
