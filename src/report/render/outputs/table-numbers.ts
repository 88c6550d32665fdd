import { format, formatSpecifier } from "d3-format";
import { attempt } from "../../../common/errors.ts";

/** A decimal with this many digits comes from arithmetic. Nobody types one. */
const noisyDigits = 15;
const shownDigits = 7;

/** How a column writes its numbers: in Vega-Lite's format language, or else briefly. */
export function numberWriter(specifier: string | null | undefined): (value: number) => string {
  if (specifier === null || specifier === undefined) return briefly;
  const type = attempt(() => formatSpecifier(specifier).type);
  // d3-format ignores an unknown type letter, so we check it.
  if (type !== undefined && /^[efgrs%pbodxXcn]?$/.test(type)) return format(specifier);
  throw new Error(`"${specifier}" is not a number format. Examples are ",d", ".2f" and ".1%".`);
}

/** Rounds a long decimal, and marks it with ≈, because the author did not ask for rounding. */
export function briefly(value: number): string {
  const [digits = "", exponent] = Math.abs(value).toExponential().replace(".", "").split("e");
  if (Number.isInteger(value) || digits.length < noisyDigits) return String(value);
  const rounded = Number(value.toPrecision(Math.max(shownDigits, Number(exponent) + 3)));
  return rounded === value ? String(value) : `≈${rounded}`;
}

/** Whether text is a formatted number, such as "1,200", "3.5%" or "12 ms". */
export function looksLikeNumber(text: string): boolean {
  return /^(NaN|-?Infinity|≈?[-+−]?[$€£]?[\d,]*\.?\d+(e[-+]?\d+)?\s?([%×]|[mµn]?s)?)$/.test(text);
}

/** For each text, the invisible padding that lines up its decimal point with the others. */
export function decimalPadding(texts: string[]): string[] {
  const fractions = texts.map((text) => /\d(\.\d+)?\D*$/.exec(text)?.[1] ?? "");
  const longest = fractions.reduce((most, { length }) => Math.max(most, length), 0);
  return fractions.map(({ length }) => ".".padEnd(longest, "0").slice(length, longest));
}
