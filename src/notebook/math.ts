import { looksFailed } from "./values/failed.ts";

/** Text that has formulas in it. `math` makes it. */
export class MathText {
  /** Text and TeX in turn, starting with text. */
  readonly parts: readonly string[];

  constructor(parts: readonly string[]) {
    this.parts = parts;
  }

  toString(): string {
    return this.parts.join("$");
  }
}

/** Marks a caption or a table's heading as having formulas: math`Variance $\sigma^2$`. */
export function math(template: TemplateStringsArray, ...values: (string | number)[]): MathText {
  if (!template.raw) throw new Error("Write math`…`, with backticks and no parentheses.");
  const parts = [""];
  const isInFormula = (): boolean => parts.length % 2 === 0;
  const append = (text: string): unknown => parts.push(parts.pop() + text);
  for (const [index, written] of template.raw.entries()) {
    for (const piece of written.split(/((?<!\\)\$)/)) {
      if (piece === "$") parts.push("");
      else append(isInFormula() ? piece : piece.replaceAll("\\$", "$"));
    }
    if (index === values.length) break;
    const value = values[index];
    if (looksFailed(value))
      throw new Error(`This value is ${value}, which a failed calculation gives.`);
    const isBase = startsWithExponent(template.raw[index + 1] ?? "");
    append(isInFormula() ? numberAsTex(value, isBase) : String(value));
  }
  if (isInFormula()) throw new Error("This formula is never closed. For a dollar sign, write \\$.");
  if (parts.some((part, index) => index % 2 === 1 && part.trim() === "")) {
    throw new Error("This formula is empty. Write one dollar on each side, as in $x$.");
  }
  return new MathText(parts);
}

/** Whether a value that stands just before this TeX is the base of a power. */
export function startsWithExponent(tex: string): boolean {
  return /^[\s}]*\^/.test(tex);
}

/** In braces, so that all of its digits go into an exponent or a fraction. */
function numberAsTex(value: unknown, isBase: boolean): string {
  // A string would be read as TeX.
  if (typeof value !== "number") {
    throw new Error("Only a number can be put into a formula. Put text outside the dollars.");
  }
  const tex = String(value).replace(/e\+?(.*)/, "\\times10^{$1}");
  // Without parentheses, the square of −3 would read as −9.
  return isBase && !/^[\d.]+$/.test(tex) ? `{(${tex})}` : `{${tex}}`;
}

/** The parts of those texts that have formulas, under the same names. */
export function mathIn(
  texts: Record<string, unknown>,
): Record<string, readonly string[]> | undefined {
  const marked = Object.entries(texts).flatMap(([name, text]) =>
    text instanceof MathText ? [[name, text.parts] as const] : [],
  );
  return marked.length > 0 ? Object.fromEntries(marked) : undefined;
}
