import type { Step } from "../compiled.ts";
import type { Row } from "../scene.ts";
import type { Watcher } from "./conversions.ts";
import { operandsIn, pathsIn } from "./expressions.ts";
import { locate } from "./field-use.ts";

/** Watchers for just before and just after a step, so that a gap becomes neither a zero nor an error. */
export function keepingGaps({ type, expr, as }: Step): [before: Watcher[], after: Watcher[]] {
  const outputs = [as].flat().map(String);
  if (type === "formula") return aroundFormula(String(expr), String(as));
  if (type !== "stack") return [[], []];
  // The share of a stack that adds up to zero is NaN. It is drawn as an empty bar.
  const after: Watcher = (rows) => {
    for (const row of rows) for (const name of outputs) if (Number.isNaN(row[name])) row[name] = 0;
  };
  return [[], [after]];
}

/**
 * JavaScript calculates with null and "" as with zero. So while the formula runs, such a gap is
 * NaN, and a result of NaN becomes a gap again. So does the error bar of a single value, whose
 * deviation is null.
 */
function aroundFormula(expression: string, output: string): [Watcher[], Watcher[]] {
  const inputs = pathsIn(expression).map(([name = ""]) => name);
  const operands = operandsIn(expression);
  let gaps: Cell[] = [];
  let rowsWithNull: Row[] = [];
  const before: Watcher = (rows) => {
    gaps = operands.flatMap(({ path, isOnlyAdded }) => {
      const cells = rows.map((row) => cellOf(row, path));
      const isText = isOnlyAdded && !cells.some(({ value }) => typeof value === "number");
      return isText ? [] : cells.filter(({ value }) => value === null || isBlank(value));
    });
    rowsWithNull = rows.filter((row) =>
      inputs.some((name) => name in row && (row[name] ?? null) === null),
    );
    for (const { holder, key } of gaps) holder[key] = Number.NaN;
  };
  const after: Watcher = () => {
    for (const { row, holder, key, value } of gaps) {
      if (holder !== row || key !== output) holder[key] = value;
    }
    for (const row of rowsWithNull) if (Number.isNaN(row[output])) row[output] = null;
    // The NaN that we put in may now be inside a label, such as "NaN ms".
    for (const { row } of gaps) if (String(row[output]).includes("NaN")) row[output] = null;
  };
  return [[before], [after]];
}

interface Cell {
  row: Row;
  /** The row, or the object inside it that has the field. */
  holder: Row;
  key: string;
  value: unknown;
}

function cellOf(row: Row, path: string[]): Cell {
  const { holder, key } = locate(row, path);
  return { row, holder, key, value: holder[key] };
}

function isBlank(value: unknown): boolean {
  return typeof value === "string" && value.trim() === "";
}
