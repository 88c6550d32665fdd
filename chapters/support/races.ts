// A race as two connections to an ordinary server see it. The embedded engine has one connection,
// so its own log also holds the statements that set one transaction aside for the other.
import { table } from "lost-reply/notebook";
import type { RaceResult } from "lost-reply/simulator";
import { code } from "./show.ts";

export interface Turn {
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
  const rows: { worker: string; lines: string[] }[] = [];
  const add = (worker: string, line: string): void => {
    if (rows.at(-1)?.worker !== worker) rows.push({ worker, lines: [] });
    rows.at(-1)?.lines.push(line);
  };
  let waiting: Turn | undefined;
  for (const turn of turnsOf(race)) {
    const note = turn.waits ? "waits for A" : turn.result;
    add(turn.worker, `${turn.sql};${note && `\n-- ${note}`}`);
    if (waiting) add(waiting.worker, `-- wait over: ${waiting.result}`);
    waiting = turn.waits ? turn : undefined;
  }
  const cell = (name: string, { worker, lines }: (typeof rows)[number]) =>
    worker === name ? code(lines.join("\n")) : "";
  table(
    rows.map((row) => ({ "Worker A": cell("A", row), "Worker B": cell("B", row) })),
    options,
  );
}
