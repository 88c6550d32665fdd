/** The user asked for something that cannot be done. The message is complete without a stack. */
export class UsageError extends Error {
  override name = "UsageError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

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
