// Rebuilds the rows of both databases after every event of a trace. A trace stores only statements,
// but the page shows the tables, and an invariant (an `always` property) is checked at every step.
import { UsageError } from "../../common/errors.ts";
import { tablesOf } from "../language/observer.ts";
import type { AllRows, Protocol, Side } from "../language/protocol.ts";
import type { Row, Rows, TableSchema } from "../language/rows.ts";
import { eventsOf, type Statement, type Trace } from "../trace/trace.ts";
import { initialRows, sorted } from "./database/memory-rows.ts";
import { runAlone } from "./database/read-committed.ts";

export type AllTables = Readonly<Record<Side, readonly TableSchema[]>>;

/** The protocol's tables. Without the protocol, those that the statements mention. */
export function tablesIn(trace: Trace, protocol: Protocol | undefined): AllTables {
  const of = (side: Side): readonly TableSchema[] =>
    protocol ? tablesOf(protocol, side) : mentionedTables(trace, side);
  return { orchestrator: of("orchestrator"), warehouse: of("warehouse") };
}

function mentionedTables(trace: Trace, side: Side): TableSchema[] {
  const statements = eventsOf(trace, "transaction")
    .filter((event) => event.side === side)
    .flatMap((event) => event.statements);
  const operations = statements.map(({ operation }) => operation);
  return [...new Set(operations.map(({ table }) => table))].map((name) => {
    const own = operations.filter(({ table }) => table === name);
    const written = own.flatMap((it) => (it.op === "insert" ? Object.keys(it.row) : []));
    const updated = own.flatMap((it) => (it.op === "update" ? Object.keys(it.changes) : []));
    checkStartedEmpty(name, statements, updated);
    // Columns that nothing updates tell the rows apart as well as the real key does.
    const steady = [...new Set(written)].filter((column) => !updated.includes(column));
    const key = own.find((it) => it.op === "put")?.key ?? steady;
    return { name, columns: {}, key, initialRows: [] };
  });
}

/**
 * Refuses a table from which a row was read that nobody wrote. That row was there from the start,
 * and a trace does not list such rows, so the table cannot be rebuilt.
 */
function checkStartedEmpty(
  table: string,
  statements: readonly Statement[],
  updatedColumns: readonly string[],
): void {
  const own = statements.filter(({ operation }) => operation.table === table);
  const written = own.flatMap(({ operation }) => ("row" in operation ? [operation.row] : []));
  const read = own.flatMap(({ result }) => (typeof result === "object" && result) || []);
  const wasWritten = (row: Row): boolean =>
    written.some((each) =>
      Object.keys(each).every((name) => updatedColumns.includes(name) || each[name] === row[name]),
    );
  if (read.every(wasWritten)) return;
  throw new UsageError(
    `The table ${table} does not start empty. Add this protocol to the playground to step through it.`,
  );
}

/** The committed rows before the first event, and then after each. */
export function rowsAlong({ events }: Trace, tables: AllTables): AllRows[] {
  let rows: AllRows = {
    orchestrator: initialRows(tables.orchestrator),
    warehouse: initialRows(tables.warehouse),
  };
  const along = [rows];
  for (const event of events) {
    if (event.kind === "transaction" && event.committed) {
      const { side, statements } = event;
      const after = statements.reduce((now, each) => redo(tables[side], now, each), rows[side]);
      rows = { ...rows, [side]: after };
    }
    along.push(rows);
  }
  return along;
}

function redo(tables: readonly TableSchema[], rows: Rows, { operation, result }: Statement): Rows {
  if (operation.op === "get" || operation.op === "select" || !result) return rows;
  if (operation.op === "append") {
    // Use the recorded id: ids can have gaps, and can commit out of order.
    const log = tables.find(({ name }) => name === operation.table) as TableSchema;
    const row = { id: result as number, ...operation.row };
    return { ...rows, [log.name]: sorted(log, [...(rows[log.name] ?? []), row]) };
  }
  const redone = runAlone(tables, rows, operation);
  if (redone.result === result) return redone.rows;
  throw new UsageError(`The rows of ${operation.table} cannot be rebuilt from this trace.`);
}
