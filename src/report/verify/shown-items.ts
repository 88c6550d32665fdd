// Finds a result whose text in the page differs from its stored value. This only improves the
// message of a failure, so it ignores all that another release may draw or word differently.
import { isRecord, type Json } from "../../notebook/values/encode.ts";
import { type Difference, maxDifferencesPerItem } from "../results/compare.ts";
import type { ItemResult, Results } from "../results/results.ts";
import { attribute, parsePage, textOf, walk, withFilesHashed } from "./dom.ts";

/** A result as the page shows it: the cells of its table, and the rest of its text. */
interface Shown {
  chapter: string;
  item: string;
  cells: { text: string }[];
  rest: { text: string };
}

interface Context {
  chapter: string;
  shown?: Shown;
  part?: { text: string };
}

const number = /\d+(\.\d+)?/g;
const shownAsStored = ["value", "output", "thrown"];

export function compareShown(
  published: string,
  rerun: string,
  results: Results["chapters"],
): Difference[] {
  const keyOf = ({ chapter, item }: Shown): string => JSON.stringify([chapter, item]);
  const ours = new Map<string, Shown[]>();
  for (const shown of shownItems(rerun)) {
    ours.set(keyOf(shown), [...(ours.get(keyOf(shown)) ?? []), shown]);
  }
  return shownItems(published).flatMap((shown) => {
    const { chapter, item } = shown;
    const [stored, same] = [results[chapter]?.[item], ours.get(keyOf(shown))];
    if (!stored || !same) return [];
    return [...wrongCells(shown, same, stored), ...wrongText(shown, same, stored)]
      .slice(0, maxDifferencesPerItem)
      .map((found) => ({ chapter, item, ...found }));
  });
}

type Found = Pick<Difference, "where" | "published" | "rerun">;

function wrongCells({ cells }: Shown, ours: Shown[], { columns, rows }: ItemResult): Found[] {
  if (!Array.isArray(columns) || !Array.isArray(rows)) return [];
  const stored = [columns, ...rows].flat().map((cell) => String(isRecord(cell) ? cell.text : cell));
  return cells.flatMap(({ text }, index) => {
    const rerun = ours[0]?.cells[index]?.text;
    if (text === rerun || text === stored[index]) return [];
    const [row, column] = [Math.floor(index / columns.length), (index % columns.length) + 1];
    return { where: `row ${row}, column ${column}, as shown`, published: text, rerun };
  });
}

function wrongText({ rest }: Shown, ours: Shown[], stored: ItemResult): Found[] {
  const texts = ours.map((shown) => shown.rest.text);
  const known = new Set([...texts, ...leaves(stored)].join(" ").match(number));
  const agrees = shownAsStored.includes(String(stored.kind))
    ? [...texts, stored.text].includes(rest.text)
    : (rest.text.match(number) ?? []).every((digits) => known.has(digits));
  const tidy = (text = ""): string => text.replace(/\s+/g, " ").trim();
  return agrees ? [] : [{ where: "as shown", published: tidy(rest.text), rerun: tidy(texts[0]) }];
}

function leaves(value: Json): string[] {
  if (typeof value !== "object" || value === null) return [String(value)];
  return Object.entries(value).flatMap(([key, inner]) =>
    Array.isArray(value) ? leaves(inner) : [key, ...leaves(inner)],
  );
}

function shownItems(page: string): Shown[] {
  const items: Shown[] = [];
  const tree = parsePage(withFilesHashed(page));
  walk<Context>(tree, { chapter: "" }, (node, outer) => {
    const isDrawn = node.nodeName === "svg" || node.nodeName === "math";
    if (isDrawn || attribute(node, "data-decor") !== undefined) return undefined;
    const { shown, part } = outer;
    if (!shown || !part) {
      const chapter = attribute(node, "data-chapter") ?? outer.chapter;
      const item = attribute(node, "data-item");
      if (item === undefined) return { chapter };
      const found: Shown = { chapter, item, cells: [], rest: { text: "" } };
      items.push(found);
      return { chapter, shown: found, part: found.rest };
    }
    // A space between blocks keeps the digits of two of them from reading as one number.
    part.text +=
      /^(code|div|figcaption|li|p|summary)$/.test(node.nodeName) && part === shown.rest
        ? " "
        : textOf(node);
    if (node.nodeName !== "td" && node.nodeName !== "th") return outer;
    shown.cells.push({ text: "" });
    return { ...outer, part: shown.cells.at(-1) };
  });
  return items;
}
