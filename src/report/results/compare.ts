import { differences } from "../../notebook/values/differences.ts";
import type { Json } from "../../notebook/values/encode.ts";
import { formatValue } from "../../notebook/values/format.ts";
import type { ChapterResults, ItemResult, Results } from "./results.ts";

export interface Difference {
  chapter: string;
  item: string;
  /** The place inside the item, if it is not the item as a whole. */
  where?: string;
  /** Absent where that side has no such item. */
  published?: string;
  rerun?: string;
}

const maxDifferencesPerItem = 5;

const mainFields = ["observed", "text", "rows", "data"];

export function compareResults(
  published: Results["chapters"],
  rerun: Results["chapters"],
): Difference[] {
  return keysOfBoth(published, rerun).flatMap((chapter) => {
    const [before, after]: (ChapterResults | undefined)[] = [published[chapter], rerun[chapter]];
    if (!before || !after) {
      const [was, is] = [before, after].map((side) => side && `${Object.keys(side).length} items`);
      return { chapter, item: "the whole chapter", published: was, rerun: is };
    }
    return keysOfBoth(before, after).flatMap((item) =>
      compareItem(before[item], after[item]).map((found) => ({ chapter, item, ...found })),
    );
  });
}

export function keysOfBoth(a: object, b: object): string[] {
  return [...new Set([...Object.keys(b), ...Object.keys(a)])];
}

export function compareItem(
  before?: ItemResult,
  after?: ItemResult,
): Omit<Difference, "chapter" | "item">[] {
  const show = (value: Json | undefined): string | undefined =>
    value === undefined ? undefined : formatValue(value);
  // One changed row often moves all the others of a chart, so its first difference is enough.
  const found = differences(before, after, after?.kind === "chart" ? 1 : maxDifferencesPerItem);
  if (found.length === 0) return [];
  if (!before || !after)
    return [{ published: show(mainValue(before)), rerun: show(mainValue(after)) }];
  // A claim's value reads best whole.
  if (found.every(({ path }) => path.startsWith(".observed"))) {
    return [{ published: show(before.observed), rerun: show(after.observed) }];
  }
  return found.map(({ path, left, right }) => ({
    where: describePath(path, after),
    published: show(left),
    rerun: show(right),
  }));
}

function mainValue(item?: ItemResult): Json | undefined {
  const field = mainFields.find((name) => item && name in item);
  return field ? item?.[field] : item;
}

function describePath(path: string, item: ItemResult): string | undefined {
  if (path === ".text") return undefined;
  const [, row, column] = /^\.rows\[(\d+)\](?:\[(\d+)\])?/.exec(path) ?? [];
  if (row === undefined) return path.slice(1);
  const heading = Array.isArray(item.columns) ? item.columns[Number(column)] : undefined;
  return `row ${Number(row) + 1}${heading === undefined ? "" : `, column "${heading}"`}`;
}
