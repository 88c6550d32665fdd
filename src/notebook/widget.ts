import { isAbsolute, relative } from "node:path";
import { drawing, type FigureOptions } from "./figures.ts";
import { requireText } from "./options.ts";
import { session } from "./session.ts";
import { plainJson } from "./values/plain-json.ts";

export interface WidgetOptions extends FigureOptions {
  /** The SVG that stands in without JavaScript and in print. */
  fallback: string;
  /** JSON data for the widget. */
  props?: unknown;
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
