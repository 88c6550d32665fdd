import { inspect } from "node:util";
import { count, firstFew } from "../../common/wording.ts";
import { abbreviate } from "../../notebook/values/format.ts";
import type { Difference } from "../../report/results/compare.ts";
import type { Results } from "../../report/results/results.ts";

const maxShown = 40;
const width = 200;

/** `names` are what to call the published side and the rerun. */
export function describeDifferences(found: Difference[], names: [string, string]): string {
  const entries = firstFew(found, maxShown, (each) =>
    describeDifference(`${each.chapter}:`, each, names),
  );
  return entries.join("\n");
}

/** A result's name, and its two values below it. A chart takes one line. */
export function describeDifference(
  prefix: string,
  { item, where, published, rerun }: Omit<Difference, "chapter">,
  names: [string, string],
): string {
  const heading = printable(`${prefix} ${abbreviate(item, width)}${where ? ` (${where})` : ""}`);
  const values = excerpts(published ?? "(nothing)", rerun ?? "(nothing)").map(printable);
  if (item.startsWith("chart: "))
    return `${heading}: ${names.map((name, side) => `${name} ${values[side]}`).join(", ")}`;
  const pad = Math.max(...names.map((name) => name.length)) + 2;
  return [heading, ...names.map((name, side) => `  ${`${name}:`.padEnd(pad)}${values[side]}`)].join(
    "\n",
  );
}

/** Escapes control characters, so that a downloaded file cannot send commands to the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) => inspect(character).slice(1, -1));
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
