import { mergeConfig, type View } from "vega";
import type { Config } from "vega-lite";
import type { Spec } from "../vega/spec.ts";
import { type Measures, measure } from "./measures.ts";
import { type Layout, maxWidth, remedies } from "./remedies.ts";
import { wrapTitle } from "./rewrite.ts";
import { runView } from "./run-view.ts";
import { chartTheme } from "./theme.ts";

const leastTextSize = 8.2;
/** The page never gives a figure less room than this. */
const narrowestColumn = 240;

/** Lays a chart out again for each problem that makes it hard to read. Most charts have none. */
export async function fitChart(spec: Spec): Promise<{ view: View; leastWidth?: number }> {
  let layout: Layout = { spec: wrapTitle(spec, maxWidth - 20), config: chartTheme };
  let view = await runView(layout.spec, layout.config);
  let measures = measure(view);
  for (const remedy of remedies) {
    const change = remedy(measures, layout);
    if (!change) continue;
    const config = mergeConfig(layout.config as object, (change.config ?? {}) as object) as Config;
    layout = { spec: change.spec ?? layout.spec, config };
    view = await runView(layout.spec, layout.config, true);
    measures = measure(view);
  }
  return { view, leastWidth: leastWidth(measures) };
}

/** The page shrinks a chart down to this width, and below it lets the reader scroll. */
function leastWidth({ width, smallestText }: Measures): number | undefined {
  const least = Math.ceil(width * Math.min(1, leastTextSize / smallestText));
  return least > narrowestColumn ? least : undefined;
}
