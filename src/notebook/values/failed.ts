import { fieldsOf, isList } from "./mismatches.ts";

/**
 * What a calculation that failed leaves behind, also after it has been made into text, as in "NaNms".
 * A formula such as "NaNO3" and a title such as "Infinity War" are ordinary text.
 */
const failedText =
  /\bNaN(?![A-Z])|\bInfinity(?! [A-Z][a-z]{2,}\b)|∞|\b(undefined|Invalid Date)\b|\[object Object\]/;

export function looksFailed(value: unknown): boolean {
  const isPlain = typeof value !== "object" || value instanceof Date;
  return isPlain && failedText.test(String(value));
}

/** The first failed value or key in `value`, at any depth. */
export function failedPart(
  value: unknown,
  path: string = "",
  parents: readonly unknown[] = [],
): string | undefined {
  const at = path && ` at ${path}`;
  if (looksFailed(value)) return `${typeof value === "string" ? `"${value}"` : value}${at}`;
  if (typeof value !== "object" || value === null || parents.includes(value)) return undefined;
  if (value instanceof Error) return `an error${at}`;
  const inside = [...parents, value];
  const members = value instanceof Map || value instanceof Set || isList(value) ? value : [];
  for (const [index, member] of Array.from<unknown>(members).entries()) {
    const found = failedPart(member, `${path}[${index}]`, inside);
    if (found) return found;
  }
  // The same fields that a claim compares, so also those that were added to an array or a Map.
  for (const [name, isShown] of fieldsOf(value)) {
    if (!isShown) continue;
    if (looksFailed(name)) return `the key "${String(name)}"${at}`;
    const found = failedPart(Reflect.get(value, name), `${path}.${String(name)}`, inside);
    if (found) return found;
  }
  return undefined;
}
