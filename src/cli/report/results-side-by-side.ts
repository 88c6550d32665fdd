// What `verify --only` prints: each result of a chapter, as it was published and as it is now.
import { isDeepStrictEqual } from "node:util";
import { isRecord, type Json } from "../../notebook/values/encode.ts";
import { abbreviate, formatValue } from "../../notebook/values/format.ts";
import { compareItem, keysOfBoth } from "../../report/results/compare.ts";
import type { ItemResult, Results } from "../../report/results/results.ts";
import { describeDifference, printable } from "./differences.ts";

const maxWidth = 100;
const names: [string, string] = ["published", "rerun"];

export function resultsSideBySide(
  published: Results["chapters"],
  rerun: Results["chapters"],
): string {
  return Object.entries(rerun)
    .flatMap(([chapter, items]) => {
      const before = published[chapter] ?? {};
      return keysOfBoth(before, items).flatMap((key) => describeItem(key, before[key], items[key]));
    })
    .join("\n");
}

/** A claim, a value or a table is always shown. Of other things, we show only what has changed. */
function describeItem(item: string, before?: ItemResult, after?: ItemResult): string[] {
  const found = compareItem(before, after);
  const mark = found.length === 0 ? "[same]" : "[DIFFERS]";
  const kind = (after ?? before)?.kind;
  if (kind === "claim" || kind === "value") {
    const values = { published: shownValue(before), rerun: shownValue(after) };
    return [describeDifference(mark, { item, ...values }, names)];
  }
  const grids = [gridOf(before), gridOf(after)] as const;
  if (found.length > 0 && (kind !== "table" || isDeepStrictEqual(...grids))) {
    return found.map((each) => describeDifference(mark, { item, ...each }, names));
  }
  const heading = printable(`${mark} ${abbreviate(item, 2 * maxWidth)}`);
  return [heading, ...(kind === "table" ? tables(...grids) : [])];
}

function shownValue(item?: ItemResult): string | undefined {
  if (item?.observed !== undefined) return formatValue(item.observed);
  return item && String(item.text);
}

/** The text of a table's cells, with its headings as the first row. */
function gridOf(item?: ItemResult): string[][] {
  const textOf = (cell: Json): string => printable(String(isRecord(cell) ? cell.text : cell));
  const rows = Array.isArray(item?.rows) ? [item.columns, ...item.rows] : [];
  return rows.map((row) => (Array.isArray(row) ? row.map(textOf) : []));
}

/** Beside each other if there is room. A cell that has changed is marked in both. */
function tables(before: string[][], after: string[][]): string[] {
  const [left, right] = [layOut(names[0], before, after), layOut(names[1], after, before)];
  const [leftWidth, rightWidth] = [widthOf(left), widthOf(right)];
  if (leftWidth + rightWidth > maxWidth) return [...left, ...right];
  return Array.from({ length: Math.max(left.length, right.length) }, (_, row) =>
    `${(left[row] ?? "").padEnd(leftWidth)}  |${right[row] ?? ""}`.trimEnd(),
  );
}

function layOut(name: string, grid: string[][], other: string[][]): string[] {
  const marked = grid.map((cells, row) =>
    cells.map((text, column) => (text === other[row]?.[column] ? text : `*${text}*`)),
  );
  const widths = (marked[0] ?? []).map((_, column) => widthOf(marked.map((row) => row[column])));
  const lines = marked.map((cells) =>
    `  ${cells.map((text, column) => text.padEnd(widths[column] ?? 0)).join("  ")}`.trimEnd(),
  );
  return [`  ${name}:`, ...(lines.length > 0 ? lines : ["  (nothing)"])];
}

function widthOf(texts: (string | undefined)[]): number {
  return texts.reduce((widest: number, text = "") => Math.max(widest, text.length), 0);
}
