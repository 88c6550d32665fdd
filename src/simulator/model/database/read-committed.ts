// One statement, as PostgreSQL runs it at READ COMMITTED while other transactions are open.
import {
  type OperationResult,
  type Row,
  type RowOperation,
  type Rows,
  schemaNamed,
  type TableSchema,
} from "../../language/rows.ts";
import { matcher } from "./memory-rows.ts";
import {
  type Lock,
  type Locks,
  NOTHING_UNCOMMITTED,
  nameOf,
  type RowName,
  tableSeen,
  type Uncommitted,
  type Wait,
} from "./uncommitted.ts";

export interface Situation {
  readonly schema: TableSchema;
  readonly committed: Rows;
  /** The last id that this log has given out, to a transaction that committed or not. */
  readonly lastId: number;
  readonly own: Uncommitted;
  readonly others: readonly Uncommitted[];
}

/** Either the statement has a result, or it waits. */
export interface Attempt {
  readonly locks: Locks;
  readonly result?: OperationResult;
  readonly wait?: Wait;
  /** The rows for which another transaction could make it wait, in the order in which it asks. */
  readonly wanted: readonly RowName[];
}

type Of<Op extends RowOperation["op"]> = RowOperation & { readonly op: Op };

export function attempt(operation: RowOperation, situation: Situation): Attempt {
  const { schema, committed, own, lastId } = situation;
  const table = tableSeen(schema, committed, own.locks);
  if (operation.op === "insert" || operation.op === "put") return add(operation, table, situation);
  if (operation.op === "append") {
    const row = { id: lastId + 1, ...operation.row };
    const locks = { ...own.locks, [nameOf(schema, row)]: { table: schema.name, row } };
    return { locks, result: row.id, wanted: [] };
  }
  if (takesLocks(operation)) return lockEach(operation, table, situation);
  const result = resultOf(operation, table.filter(matcher(operation.where)));
  return { locks: own.locks, result, wanted: [] };
}

/** Runs a statement and commits it, on a database where no other transaction is open. */
export function runAlone(
  tables: readonly TableSchema[],
  committed: Rows,
  operation: RowOperation,
): { rows: Rows; result: OperationResult } {
  const schema = schemaNamed(tables, operation.table);
  const lastId = committed[schema.name]?.length ?? 0;
  const situation = { schema, committed, lastId, own: NOTHING_UNCOMMITTED, others: [] };
  const { locks, result = null } = attempt(operation, situation);
  return { rows: { ...committed, [schema.name]: tableSeen(schema, committed, locks) }, result };
}

export function takesLocks(operation: RowOperation): boolean {
  return (operation.op !== "get" && operation.op !== "select") || operation.lock === true;
}

/**
 * An insert waits if another transaction has written its key, but not if that has only locked it.
 * If the key is taken, the insert locks nothing.
 */
function add(
  { op, row }: Of<"insert" | "put">,
  table: readonly Row[],
  { schema, own, others }: Situation,
): Attempt {
  const name = nameOf(schema, row);
  const wanted = [name];
  const isTaken = others.some(({ locks }) =>
    op === "put" ? name in locks : locks[name]?.row !== undefined,
  );
  if (isTaken) return { locks: own.locks, wait: { rest: wanted, found: [] }, wanted };
  if (op === "insert" && table.some((other) => nameOf(schema, other) === name)) {
    return { locks: own.locks, result: false, wanted };
  }
  const locks = { ...own.locks, [name]: { ...own.locks[name], table: schema.name, row } };
  return { locks, result: op === "insert" ? true : 1, wanted };
}

/**
 * Locks the rows that matched when the statement began. After a wait it checks each row again, and
 * keeps the lock even on one that no longer matches.
 */
function lockEach(
  operation: Of<"get" | "select" | "update" | "delete">,
  table: readonly Row[],
  { schema, own, others }: Situation,
): Attempt {
  const matches = matcher(operation.where);
  const candidates = own.wait?.rest ?? table.filter(matches).map((row) => nameOf(schema, row));
  const found = [...(own.wait?.found ?? [])];
  const locks: Record<RowName, Lock> = { ...own.locks };
  const wanted: RowName[] = [];
  for (const [index, name] of candidates.entries()) {
    if (operation.op === "get" && found.length > 0) break;
    wanted.push(name);
    if (others.some((other) => name in other.locks)) {
      return { locks, wait: { rest: candidates.slice(index), found }, wanted };
    }
    const row = table.find((each) => nameOf(schema, each) === name) as Row;
    const lock = { ...locks[name], table: schema.name };
    locks[name] = lock;
    if (!matches(row)) continue;
    found.push(row);
    if (operation.op === "update") locks[name] = { ...lock, row: { ...row, ...operation.changes } };
    if (operation.op === "delete") locks[name] = { ...lock, row: null, deleted: true };
  }
  return { locks, result: resultOf(operation, found), wanted };
}

function resultOf({ op }: RowOperation, found: readonly Row[]): OperationResult {
  if (op === "get") return found[0] ?? null;
  return op === "select" ? found : found.length;
}
