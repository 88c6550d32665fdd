import { isAbsolute, relative } from "node:path";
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

export interface WidgetOptions extends FigureOptions {
  /** The SVG that stands in without JavaScript and in print. */
  fallback: string;
  /** JSON data for the widget. */
  props?: unknown;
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

/** Places a browser module, such as `"./slider.ts"`, whose default export is a `WidgetMount`. */
export function widget(module: string, { fallback, props, ...options }: WidgetOptions): void {
  requireText("A widget's module", module);
  const data = plainJson(props ?? {}, "A widget's props");
  // The page names the module, and must not name this machine's folders.
  const name = isAbsolute(module)
    ? `./${relative(session().chaptersDir, module).replaceAll("\\", "/")}`
    : module;
  session().emit({ ...drawing(fallback, options), widget: { module: name, props: data } });
}

function drawing(svg: string, options: FigureOptions): FigureOutput {
  requireText("A figure's SVG", svg);
  return {
    kind: "figure",
    ...placementOf(options, ["steps", "links"]),
    svg,
    steps: options.steps?.map(String),
    links: options.links?.map(({ text, href }) => ({ text: String(text), href: String(href) })),
  };
}
