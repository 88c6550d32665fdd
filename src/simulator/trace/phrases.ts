// The parts of a trace as text, for the story, the diagram and listings.
import { count } from "../../common/wording.ts";
import type { Reply } from "../language/messages.ts";
import { readableSql } from "../language/sql.ts";
import type { EventOf, StatementEvent, TransactionEvent, TransactionRecord } from "./trace.ts";

type Described = Pick<StatementEvent, "operation" | "result" | "waits">;

export function describeStatement({ operation, result, waits }: Described): string {
  const { table } = operation;
  if (waits) return `waits for a lock in ${table}`;
  const number = Array.isArray(result)
    ? result.length
    : typeof result === "number"
      ? result
      : Number(Boolean(result));
  const rows = number === 0 ? "no row" : count(number, "row");
  switch (operation.op) {
    case "get":
    case "select":
      return `${operation.lock ? "locks" : "finds"} ${rows} in ${table}`;
    case "insert":
      return result ? `inserts a row in ${table}` : `finds its key taken in ${table}`;
    case "append":
      return `draws id ${result} in ${table}`;
    case "put":
      return `writes a row in ${table}`;
    default:
      return `${operation.op}s ${rows} in ${table}`;
  }
}

/** What a handler deleted, such as an old receipt. The transaction's name seldom says so. */
export function describeDeletions({ request, committed, statements }: TransactionEvent): string[] {
  if (request === undefined || !committed) return [];
  return statements
    .filter(({ operation, result }) => operation.op === "delete" && result !== 0)
    .map(describeStatement);
}

export function describeReply({ status, items }: Reply): string {
  return items ? `${status} [${items.map(describeReply).join(", ")}]` : status;
}

export function describeWait({ seconds, paused }: EventOf<"wait">): string {
  return paused ? `a pause of ${describeSeconds(seconds)}` : `${seconds} s pass`;
}

const DAY_SECONDS = 24 * 60 * 60;

export function describeSeconds(seconds: number): string {
  return seconds > 0 && seconds % DAY_SECONDS === 0
    ? count(seconds / DAY_SECONDS, "day")
    : `${seconds} s`;
}

/** "N = 1", or with several intents "N = 1 for a, 0 for b". */
export function describeCounts(intents: readonly { id: string; effects: number }[]): string {
  const each = intents.map(({ id, effects }) =>
    intents.length > 1 ? `${effects} for ${id}` : effects,
  );
  return `N = ${each.join(", ")}`;
}

/** A transaction of a trace as SQL, with its values written in. */
export function sqlOf({ statements, committed }: TransactionRecord): string {
  const body = statements.map(({ operation }) => readableSql(operation));
  return ["BEGIN;", ...body, committed ? "COMMIT;" : "ROLLBACK;"].join("\n");
}
