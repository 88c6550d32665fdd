import type { FigureOutput } from "../../../notebook/outputs.ts";
import { escapeHtml, folded, tag } from "../draft/html.ts";

/** What a cell has printed or thrown. */
export function renderPrinted(
  { kind, text }: { kind: string; text: string },
  key?: string,
): string {
  const attributes = { class: kind, tabindex: 0, "data-item": key };
  return tag("pre", attributes, tag("samp", {}, escapeHtml(text)));
}

/** A drawing in words. */
export function renderSteps({ steps = [] }: Pick<FigureOutput, "steps">): string {
  if (steps.length === 0) return "";
  const list = tag("ol", {}, steps.map((step) => tag("li", {}, escapeHtml(step))).join(""));
  return folded("The same in words", "steps", list);
}
