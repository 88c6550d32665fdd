// The parts that messages are made of.
import { closest, distance } from "fastest-levenshtein";

/** A number with its noun: "1 fault", "2 faults". */
export function count(n: number, noun: string): string {
  return `${n} ${noun}${n === 1 ? "" : "s"}`;
}

/** The first `limit` items as text, and then a line that counts the rest, if there are any. */
export function firstFew<T>(
  items: readonly T[],
  limit: number,
  show: (item: T) => string,
): string[] {
  const shown = items.slice(0, limit).map(show);
  return items.length > limit ? [...shown, `… and ${items.length - limit} more.`] : shown;
}

const MOST_NAMES_LISTED = 16;

/**
 * The end of a message about an unknown name: ` Did you mean "x"?` if one is near, or else the
 * names themselves if they are few.
 */
export function didYouMean(given: string, names: readonly string[]): string {
  if (names.length === 0) return "";
  const nearest = closest(given, names);
  if (isNear(given.toLowerCase(), nearest.toLowerCase())) return ` Did you mean "${nearest}"?`;
  return names.length > MOST_NAMES_LISTED ? "" : ` Choose from: ${names.join(", ")}.`;
}

/** One name starts the other, or only swaps its letters, or differs in about a third at most. */
function isNear(a: string, b: string): boolean {
  const [shorter, longer] = a.length < b.length ? [a, b] : [b, a];
  if (shorter.length >= 3 && longer.startsWith(shorter)) return true;
  if ([...a].sort().join() === [...b].sort().join()) return true;
  return distance(a, b) <= Math.max(1, Math.round(longer.length / 3));
}
