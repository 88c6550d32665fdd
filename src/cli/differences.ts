import { count, firstFew } from "../common/wording.ts";
import { abbreviate } from "../notebook/values/format.ts";
import type { Difference } from "../report/results/compare.ts";
import type { Results } from "../report/results/results.ts";

const maxShown = 40;
const width = 200;

/** `names` are what to call the published side and the rerun. */
export function describeDifferences(found: Difference[], names: [string, string]): string {
  const entries = firstFew(found, maxShown, ({ chapter, item, where, published, rerun }) =>
    [
      `${chapter}: ${abbreviate(item, width)}${where ? ` (${where})` : ""}`,
      ...describeSides(names, published, rerun),
    ]
      .map(printable)
      .join("\n"),
  );
  return entries.join("\n");
}

/** Two values on a line each, under their names. */
export function describeSides(names: [string, string], first?: string, second?: string): string[] {
  const pad = Math.max(...names.map((name) => name.length)) + 2;
  const values = excerpts(first ?? "(nothing)", second ?? "(nothing)");
  return names.map((name, side) => `  ${`${name}:`.padEnd(pad)}${values[side]}`);
}

/** Removes control characters, so that a downloaded file cannot send commands to the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) =>
    JSON.stringify(character)
      .slice(1, -1)
      .replace(/\p{Cc}/u, "?"),
  );
}

/** Long values are cut around the first place at which they differ. */
function excerpts(a: string, b: string): string[] {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const start = same > width - 40 ? same - 60 : 0;
  return [a, b].map((text) => (start > 0 ? "…" : "") + abbreviate(text.slice(start), width));
}

/** Such as "3 chapters, 12 claims, 40 results in all". */
export function summarise(chapters: Results["chapters"]): string {
  const items = Object.values(chapters).flatMap((chapter) => Object.values(chapter));
  const claims = items.filter(({ kind }) => kind === "claim");
  return [
    count(Object.keys(chapters).length, "chapter"),
    count(claims.length, "claim"),
    `${count(items.length, "result")} in all`,
  ].join(", ");
}
