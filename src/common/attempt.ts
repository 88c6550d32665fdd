/** What `parse` gives, or undefined if it throws. */
export function tryParse<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch {
    return undefined;
  }
}

/** Undefined if the text is not JSON. */
export function tryParseJson(text: string): unknown {
  return tryParse(() => JSON.parse(text));
}
