import { appendFileSync } from "node:fs";
import { UsageError } from "../common/usage-error.ts";

/**
 * Whatever a subject says may hold a credential, in a form that no filter would know. So its words
 * are kept apart from the error, where no test runner prints them, and are saved only on request.
 */
const wordsOf = new WeakMap<Error, string | Buffer>();

/** The error for a subject that cannot be measured. */
export function unusable(message: string, itsWords: string | Buffer = ""): UsageError {
  const error = new UsageError(message);
  if (itsWords.length > 0) wordsOf.set(error, itsWords);
  return error;
}

/** Adds the subject's words to the file `log`, and gives the message with where to find them. */
export function logAndExplain(error: UsageError, log: string | undefined): string {
  const words = wordsOf.get(error);
  if (words === undefined) return error.message;
  if (log === undefined) {
    return `${error.message}\nWhat it said may hold credentials. To read it, add --log /dev/stderr, or --log and a file.`;
  }
  try {
    appendFileSync(log, `${words.toString().trimEnd()}\n`, { mode: 0o600 });
    return `${error.message}\nWhat it said was written to --log.`;
  } catch (failure) {
    const { code } = failure as NodeJS.ErrnoException;
    return `${error.message}\nWhat it said could not be written to --log (${code}).`;
  }
}
