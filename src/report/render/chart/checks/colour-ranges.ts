import { type CompiledMark, marksIn } from "../compiled.ts";

const blendingScales = /^(linear|log|pow|sqrt|symlog|time|utc)$/;

/** Vega cannot blend CSS variables. It would give every row the same colour. */
export function checkColourRanges(compiled: CompiledMark): void {
  for (const { type = "", range } of marksIn(compiled).flatMap(({ scales }) => scales ?? [])) {
    const variable = [range].flat().find((colour) => String(colour).startsWith("var("));
    if (variable && blendingScales.test(type)) {
      throw new Error(
        `A continuous scale cannot blend "${variable}". Write a colour such as "#0072b2".`,
      );
    }
  }
}
