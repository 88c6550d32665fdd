// An interleaving is one order in which the statements of several transactions can run. There are
// too many to try them all. If a statement would do the same at any later moment before its commit,
// the explorer need not let others run right after it (Lipton's reduction). Otherwise the statement
// is exposed, and the explorer stops there.
import { effects } from "../../language/effects.ts";
import { isRange, orderOf, type RowOperation, type TableSchema } from "../../language/rows.ts";
import { ANY_PROTOCOL, type Behaviours, LOCKS_IN_A_CIRCLE, READS_EFFECTS } from "./behaviours.ts";
import { type Attempt, type Situation, takesLocks } from "./read-committed.ts";
import { nameOf, type RowName } from "./uncommitted.ts";

const changes = (table: string): string => `changes committed rows of ${table}`;

/**
 * A statement that picks its rows by a condition picks them before it waits for a lock. So it
 * matters whether it begins before or after the commit for which it would wait.
 */
const scans = (table: string): string => `picks rows of ${table} to lock, or replaces them`;

/** If the protocol has any of these behaviours, the explorer must stop after this statement. */
export function exposureOf(operation: RowOperation, situation: Situation, done: Attempt): string[] {
  const { schema, own } = situation;
  const table = schema.name;
  if (done.wait)
    return "where" in operation ? [LOCKS_IN_A_CIRCLE, scans(table)] : [LOCKS_IN_A_CIRCLE];
  if (operation.op === "append") return [table === effects.name ? READS_EFFECTS : ANY_PROTOCOL];
  const name = onlyRowOf(operation, schema);
  if (name === undefined || own.wait) return [ANY_PROTOCOL];
  if (name in own.locks) return takesLocks(operation) ? [LOCKS_IN_A_CIRCLE] : [];
  const exists = isCommitted(name, situation);
  if (name in done.locks) return exists ? [LOCKS_IN_A_CIRCLE, scans(table)] : [LOCKS_IN_A_CIRCLE];
  return [exists ? changes(table) : ANY_PROTOCOL];
}

/** Notes what this statement does that could expose the statements of other transactions. */
export function noteBehaviours(
  behaviours: Behaviours,
  operation: RowOperation,
  situation: Situation,
  done: Attempt,
): void {
  const { schema, own } = situation;
  const table = schema.name;
  if (table === effects.name && operation.op !== "append") behaviours.note(READS_EFFECTS);
  if ("where" in operation && takesLocks(operation)) {
    const name = onlyRowOf(operation, schema);
    // The row exists and does not match, so it is not locked. But a statement that has waited for a
    // row keeps its lock, even if it no longer matches. So here too the timing matters.
    const passesOver = name && !done.wait && !(name in done.locks) && isCommitted(name, situation);
    if (name === undefined || passesOver) behaviours.note(scans(table));
  }
  const held = Object.keys(own.locks);
  for (const name of done.wanted) {
    // A transaction never waits for its own lock, so that cannot be part of a deadlock.
    if (!(name in own.locks)) for (const earlier of held) behaviours.noteLockOrder(earlier, name);
    held.push(name);
    const { row, deleted } = done.locks[name] ?? {};
    if (row === undefined || !isCommitted(name, situation)) continue;
    behaviours.note(changes(table));
    if (row && deleted) behaviours.note(scans(table));
  }
}

/** The one row that a statement can touch, if it names a whole key. */
function onlyRowOf(operation: RowOperation, schema: TableSchema): RowName | undefined {
  const given = "row" in operation ? operation.row : operation.where;
  const isNamed = (column: string): boolean => column in given && !isRange(given[column] ?? null);
  return orderOf(schema).every(isNamed) ? nameOf(schema, given) : undefined;
}

function isCommitted(name: RowName, { schema, committed }: Situation): boolean {
  return (committed[schema.name] ?? []).some((row) => nameOf(schema, row) === name);
}
