import * as vega from "vega";
import { type Config, compile, type TopLevelSpec } from "vega-lite";
import { checkMark } from "../checks/marks.ts";
import { checkColourRanges, checkSource, checkTooltips, untypedFields } from "../checks/source.ts";
import { addChecks } from "../checks/steps.ts";
import { strictLogger } from "../checks/warnings.ts";
import { escapeColumnNames, restoreColumnNames } from "../vega/column-names.ts";
import { propagateNulls } from "../vega/expressions.ts";
import { dataMarks, isPath } from "../vega/scene.ts";
import { objectsIn, type Spec } from "../vega/spec.ts";
import { measureText } from "./theme.ts";

/** Parts of Vega that its type declarations leave out. */
const internals = vega as unknown as {
  textMetrics: { width: typeof measureText };
  setRandom(random: () => number): void;
  randomLCG(seed: number): () => number;
};
internals.textMetrics.width = measureText;

/** More marks than this would exceed the size limit anyway, after a long wait for the SVG. */
const maxMarks = 200_000;
export const tooLargeAdvice: string = "Aggregate or sample the data.";

/** Lays a chart out, and throws if a row was lost or misplaced. `isRepeat` marks a later layout. */
export async function runView(spec: Spec, config: Config, isRepeat = false): Promise<vega.View> {
  internals.setRandom(internals.randomLCG(1));
  const warnings = new Set<string>();
  const logger = strictLogger(warnings);
  // Vega writes into the rows that it is given.
  const source = structuredClone(spec);
  checkSource(source);
  const columnNames = escapeColumnNames(source);
  const result = compile(source as unknown as TopLevelSpec, { config, logger });
  const [compiled, normalized] = [result.spec, result.normalized] as unknown as [Spec, Spec];
  restoreColumnNames(compiled, columnNames);
  checkTooltips(normalized);
  checkColourRanges(compiled);
  // The marks are checked once, and by their expressions as Vega-Lite wrote them.
  const definitions = isRepeat ? [] : objectsIn(structuredClone(compiled.marks));
  addChecks(compiled, source);
  propagateNulls(compiled);
  const view = new vega.View(vega.parse(compiled), {
    renderer: "none",
    logger,
    logLevel: vega.Warn,
  });
  await view.runAsync().finally(() => view.finalize());

  const drawn = dataMarks(view);
  if (drawn.reduce((sum, mark) => sum + (isPath(mark) ? 1 : mark.items.length), 0) > maxMarks) {
    const limit = maxMarks.toLocaleString("en");
    throw new Error(`It has more marks than the limit of ${limit}. ${tooLargeAdvice}`);
  }
  const untyped = untypedFields(normalized);
  for (const definition of definitions.filter(({ name }) => name)) {
    // A mark is drawn once for each panel and each line.
    const copies = drawn.filter(({ name }) => name === definition.name);
    checkMark(definition, copies, untyped);
  }
  if (warnings.size > 0) throw new Error([...warnings].join("\n"));
  if (drawn.every(({ items }) => items.length === 0)) {
    throw new Error(
      "It has no rows to draw: the data is empty, or every row is filtered out or null.",
    );
  }
  return view;
}
