/** What a calculation that failed leaves behind, also after it has been made into text. */
const failedText = /\b(NaN|undefined|Invalid Date)\b|^-?Infinity\W*$|\[object Object\]/;

export function looksFailed(value: unknown): boolean {
  const isPlain = typeof value !== "object" || value instanceof Date;
  return isPlain && failedText.test(String(value));
}

/** The first failed value in `value`, at any depth. It must not contain itself. */
export function failedPart(value: unknown, path: string = ""): string | undefined {
  if (looksFailed(value))
    return `${typeof value === "string" ? `"${value}"` : value}${path && ` at ${path}`}`;
  if (typeof value !== "object" || value === null) return undefined;
  const parts = value instanceof Map || value instanceof Set ? [...value] : value;
  for (const [key, inner] of Object.entries(Array.isArray(parts) ? Array.from(parts) : parts)) {
    const found = failedPart(inner, Array.isArray(parts) ? `${path}[${key}]` : `${path}.${key}`);
    if (found) return found;
  }
  return undefined;
}
