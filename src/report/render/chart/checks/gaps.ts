import type { Step } from "../compiled.ts";
import type { Row } from "../scene.ts";
import type { Watcher } from "./conversions.ts";
import { operandsIn, pathsIn } from "./expressions.ts";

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
    const columns = operands.map(({ path, isOnlyAdded }) => ({
      isOnlyAdded,
      cells: rows.flatMap((row) => cellOf(row, path) ?? []),
    }));
    const joinsText = columns.some(({ isOnlyAdded, cells }) => isOnlyAdded && cells.some(hasText));
    gaps = columns
      .filter(({ isOnlyAdded }) => !(isOnlyAdded && joinsText))
      .flatMap(({ cells }) => cells.filter(isGap));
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
    for (const { row } of gaps) {
      const result = row[output];
      // The NaN that we put in may now be inside a label, such as "NaN ms".
      if (typeof result === "string") row[output] = result.replaceAll("NaN", "–");
      else if (Number.isNaN(result)) row[output] = null;
    }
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

/** Nothing if the object that would hold the field is itself missing. */
function cellOf(row: Row, path: string[]): Cell | undefined {
  const holder = path.slice(0, -1).reduce<unknown>((outer, name) => Object(outer)[name], row);
  if (typeof holder !== "object" || holder === null) return undefined;
  const key = path.at(-1) as string;
  return { row, holder: holder as Row, key, value: (holder as Row)[key] };
}

function hasText({ value }: Cell): boolean {
  return typeof value === "string" && value.trim() !== "";
}

function isGap(cell: Cell): boolean {
  return cell.value === null || (typeof cell.value === "string" && !hasText(cell));
}
