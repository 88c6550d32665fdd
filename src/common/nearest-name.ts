import { closest, distance } from "fastest-levenshtein";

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
