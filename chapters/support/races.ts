// A race as two connections to an ordinary server see it. The embedded engine has one connection,
// so its own log also holds the statements that set one transaction aside for the other.
import { table } from "lost-reply/notebook";
import type { RaceResult } from "lost-reply/simulator";
import { code } from "./cells.ts";

interface Turn {
  readonly worker: "A" | "B";
  readonly sql: string;
  readonly result: string;
  /** It is sent now, and returns only after the next turn, which is A's commit. */
  readonly waits?: boolean;
}

/** A works, B reads, A commits, and B goes on. The tests send exactly this to a server. */
export function turnsOf({ statements }: RaceResult): Turn[] {
  const of = (name: string): Turn[] => statements.filter(({ worker }) => worker === name);
  const a = of("A").filter(({ sql }) => !sql.includes("PREPARE"));
  const commit: Turn = { worker: "A", sql: "COMMIT", result: "" };
  const b = of("B");
  const [read, rest] = [b.slice(0, 2), b.slice(2)];
  // Where B's write needs A's lock, the embedded run ends B's transaction and begins another.
  const [end, begin, write, ...after] = rest;
  if (end?.sql !== "COMMIT" || !begin || !write) return [...a, ...read, commit, ...rest];
  return [...a, ...read, { ...write, waits: true }, commit, ...after];
}

/** A's statements and B's side by side. Time runs down. */
export function showRace(race: RaceResult, options: { caption: string; fold?: string }): void {
  const turns = turnsOf(race);
  const rows = turns.flatMap(({ worker, sql, result, waits }, index) => {
    const note = waits ? "waits for A" : result;
    const row = rowOf(
      worker,
      `${sql.replace(/ (?=WHERE|ON CONFLICT)/, "\n")};${note && `\n-- ${note}`}`,
    );
    const before = turns[index - 1];
    return before?.waits ? [row, rowOf(before.worker, `-- after the wait: ${before.result}`)] : row;
  });
  table(rows, options);
}

function rowOf(worker: Turn["worker"], text: string): object {
  return { "Worker A": "", "Worker B": "", [`Worker ${worker}`]: code(text) };
}
