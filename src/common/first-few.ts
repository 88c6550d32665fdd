/** The first `limit` items as text, and then a line that counts the rest, if there are any. */
export function firstFew<T>(
  items: readonly T[],
  limit: number,
  show: (item: T) => string,
): string[] {
  const shown = items.slice(0, limit).map(show);
  return items.length > limit ? [...shown, `… and ${items.length - limit} more.`] : shown;
}
