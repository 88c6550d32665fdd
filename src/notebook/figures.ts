import { placementOf, requireText } from "./options.ts";
import type { ChartOutput, FigureOutput, Link, Placement } from "./outputs.ts";
import { session } from "./session.ts";
import { plainJson } from "./values/plain-json.ts";

export interface FigureOptions extends Placement {
  /** The drawing in words, shown as a numbered list in a disclosure under it. */
  steps?: readonly string[];
  /** Shown after the caption. */
  links?: readonly Link[];
}

/** Draws a Vega-Lite specification, whose data is inline, as SVG. */
export function chart(spec: object, options: Placement = {}): void {
  const json = plainJson(spec, "A chart's specification");
  if (typeof json !== "object" || json === null || Array.isArray(json)) {
    throw new Error("chart() takes a Vega-Lite specification.");
  }
  session().emit({ kind: "chart", ...placementOf(options, []), spec: json } satisfies ChartOutput);
}

/** Shows the text of an `<svg>` element. */
export function figure(svg: string, options: FigureOptions = {}): void {
  session().emit(drawing(svg, options));
}

export function drawing(svg: string, options: FigureOptions): FigureOutput {
  requireText("A figure's SVG", svg);
  return {
    kind: "figure",
    ...placementOf(options, ["steps", "links"]),
    svg,
    steps: options.steps?.map(String),
    links: options.links?.map(({ text, href }) => ({ text: String(text), href: String(href) })),
  };
}
