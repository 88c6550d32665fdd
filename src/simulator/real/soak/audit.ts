import { effects } from "../../language/effects.ts";
import type { Side } from "../../language/protocol.ts";
import type { Rows, Value } from "../../language/rows.ts";
import { outbox } from "../../protocols/outbox.ts";

/** Each intent is counted once, under the first of the four words that fits. */
export interface Audit {
  /** N ≥ 2. */
  readonly duplicated: number;
  /** The outbox does not say done, or has no row. */
  readonly unfinished: number;
  /** The outbox says done, and N = 0. */
  readonly lost: number;
  readonly right: number;
  /** Rows in the warehouse's effects table. */
  readonly effects: number;
  readonly largestN: number;
}

/** Judges by the two databases alone: nothing that a process reported enters into it. */
export function audit(intentIds: readonly string[], rows: Readonly<Record<Side, Rows>>): Audit {
  const applied = rows.warehouse[effects.name] ?? [];
  const counts = new Map<Value | undefined, number>();
  for (const { intent } of applied) counts.set(intent, (counts.get(intent) ?? 0) + 1);
  const statuses = new Map(rows.orchestrator[outbox.name]?.map((row) => [row.intent, row.status]));

  const found = { duplicated: 0, unfinished: 0, lost: 0, right: 0, largestN: 0 };
  for (const id of intentIds) {
    const n = counts.get(id) ?? 0;
    found.largestN = Math.max(found.largestN, n);
    if (n > 1) found.duplicated++;
    else if (statuses.get(id) !== "done") found.unfinished++;
    else found[n === 0 ? "lost" : "right"]++;
  }
  return { ...found, effects: applied.length };
}
