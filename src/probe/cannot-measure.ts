import { appendFileSync } from "node:fs";
import { UsageError } from "../common/errors.ts";

/**
 * The output of the tested code may hold a credential, in a form that no filter would know. So it
 * is kept outside the error, where no test runner prints it, and is saved only on request.
 */
const outputOf = new WeakMap<Error, string | Buffer>();

/** The error for code that cannot be measured. `output` is what that code printed or answered. */
export function cannotMeasure(message: string, output: string | Buffer = ""): UsageError {
  const error = new UsageError(message);
  if (output.length > 0) outputOf.set(error, output);
  return error;
}

/** Appends the error's output to the file `log`, and gives its message with where to find that. */
export function logAndExplain(error: UsageError, log: string | undefined): string {
  const output = outputOf.get(error);
  if (output === undefined) return error.message;
  const start = `${error.message}\nYour code's last output or answer`;
  if (log === undefined) {
    return `${start} is not shown, because it may hold credentials. To read it, add --log /dev/stderr, or --log and a file.`;
  }
  try {
    appendFileSync(log, `${output.toString().trimEnd()}\n`, { mode: 0o600 });
    return `${start} was written to --log.`;
  } catch (failure) {
    const { code } = failure as NodeJS.ErrnoException;
    return `${start} could not be written to --log (${code}).`;
  }
}
