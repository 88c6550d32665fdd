import type { Step } from "../compiled.ts";
import type { Row } from "../scene.ts";
import type { Watcher } from "./conversions.ts";
import { pathsIn } from "./expressions.ts";

/**
 * Some NaNs are not faults: the error bar of a single value, which has no deviation, and the share
 * of a stack that adds up to zero. This watcher runs after such a step, and replaces the NaN with a
 * gap or an empty bar.
 */
export function keepingGaps({ type, expr, as }: Step): Watcher | undefined {
  if (type !== "formula" && type !== "stack") return undefined;
  const inputs = type === "formula" ? pathsIn(String(expr)).map(([name = ""]) => name) : [];
  const isGap = (row: Row): boolean =>
    type === "stack" || inputs.some((name) => name in row && (row[name] ?? null) === null);
  const gap = type === "stack" ? 0 : null;
  const outputs = [as].flat().map(String);
  return (rows) => {
    for (const row of rows) {
      for (const name of outputs) if (Number.isNaN(row[name]) && isGap(row)) row[name] = gap;
    }
  };
}
