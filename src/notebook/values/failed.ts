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

/** The first failed value or key in `value`, at any depth. It must not contain itself. */
export function failedPart(value: unknown, path: string = ""): string | undefined {
  const at = path && ` at ${path}`;
  if (looksFailed(value)) return `${typeof value === "string" ? `"${value}"` : value}${at}`;
  if (typeof value !== "object" || value === null) return undefined;
  if (value instanceof Error) return `an error${at}`;
  const parts = value instanceof Map || value instanceof Set ? [...value] : value;
  for (const [key, inner] of Object.entries(Array.isArray(parts) ? Array.from(parts) : parts)) {
    if (looksFailed(key)) return `the key "${key}"${at}`;
    const found = failedPart(inner, Array.isArray(parts) ? `${path}[${key}]` : `${path}.${key}`);
    if (found) return found;
  }
  return undefined;
}
