/** What `read` gives, or undefined if it throws. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Undefined if the text is not JSON. */
export function tryParseJson(text: string): unknown {
  return attempt(() => JSON.parse(text));
}
