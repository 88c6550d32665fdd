import { UsageError } from "./errors.ts";
import { didYouMean } from "./wording.ts";

export function checkWholeNumber(name: string, value: unknown, least: number, most?: number): void {
  const number = Number.isSafeInteger(value) ? (value as number) : Number.NaN;
  if (number >= least && number <= (most ?? number)) return;
  const range = most === undefined ? `of at least ${least}` : `from ${least} to ${most}`;
  const shown = typeof value === "string" ? `"${value}"` : String(value);
  throw new UsageError(`${name} must be a whole number ${range}, not ${shown}.`);
}

export function checkChoice<T extends string>(
  what: string,
  given: unknown,
  choices: readonly T[],
): asserts given is T {
  if (choices.includes(given as T)) return;
  throw new UsageError(`There is no ${what} "${given}".${didYouMean(String(given), choices)}`);
}

/** A misspelt name would otherwise be ignored, and the call would do something else than was meant. */
export function checkOptionNames(given: object, known: readonly string[], what = "option"): void {
  for (const name of Object.keys(given)) {
    if (!known.includes(name)) {
      throw new UsageError(`Unknown ${what} "${name}".${didYouMean(name, known)}`);
    }
  }
}
