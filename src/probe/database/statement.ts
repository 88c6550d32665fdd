export interface Statement {
  /** Fit to print, as in "INSERT INTO charges". Undefined if the protocol cannot be read. */
  readonly name?: string;
  /**
   * Equal whenever the same code asks, whatever the values are. An empty answer has another shape,
   * so that an idle poll differs from one that found work. Never print it.
   */
  readonly shape: string;
}

/** Follows the bytes of one connection. */
export interface Reader {
  asked(bytes: Buffer): void;
  /** The statements that these bytes answer. */
  answered(bytes: Buffer): Statement[];
}

/** A word with a digit is a number, a key, or a name that was made up, such as a savepoint's. */
export function withoutIds(text: string): string {
  return text.replace(/[\w.-]+/g, (word) => (/\d/.test(word) ? "?" : word));
}
