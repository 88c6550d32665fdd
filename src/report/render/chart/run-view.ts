import * as vega from "vega";
import { type Config, compile, type TopLevelSpec } from "vega-lite";
import { checkColourRanges } from "./checks/colour-ranges.ts";
import { Complaints } from "./checks/complaints.ts";
import { markUses } from "./checks/mark-uses.ts";
import type { Spec } from "./checks/spec-names.ts";
import { watchRows } from "./checks/watch-rows.ts";
import { type CompiledMark, marksIn } from "./compiled.ts";
import { isPath, sceneMarks } from "./scene.ts";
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
/** With far more rows, Node would run out of memory and abort the whole process. */
const maxSequenceRows = 10_000_000;
export const tooLargeAdvice: string = "Aggregate or sample the data.";

/** Lays a chart out, and throws if a row was lost or misplaced on the way. */
export async function runView(spec: Spec, config: Config): Promise<vega.View> {
  internals.setRandom(internals.randomLCG(1));
  const complaints = new Complaints();
  const { logger } = complaints;
  // Vega writes into the rows that it is given.
  const compiled = compile(structuredClone(spec) as unknown as TopLevelSpec, {
    config,
    logger,
  }).spec;
  checkColourRanges(compiled as CompiledMark);
  checkSequences(compiled as CompiledMark);
  const dataUses = watchRows(compiled as CompiledMark, spec);
  const view = new vega.View(vega.parse(compiled), {
    renderer: "none",
    logger,
    logLevel: vega.Warn,
  });
  await view.runAsync().finally(() => view.finalize());

  const drawn = sceneMarks(view)
    .map(({ mark }) => mark)
    .filter(({ role, marktype }) => role === "mark" && marktype !== "group");
  if (drawn.reduce((sum, mark) => sum + (isPath(mark) ? 1 : mark.items.length), 0) > maxMarks) {
    const limit = maxMarks.toLocaleString("en");
    throw new Error(`It has more marks than the limit of ${limit}. ${tooLargeAdvice}`);
  }
  for (const use of [...dataUses, ...markUses(compiled as CompiledMark, drawn)]) use.check();
  complaints.check();
  if (drawn.every(({ items }) => items.length === 0)) {
    throw new Error(
      "It has no rows to draw: the data is empty, or every row is filtered out or null.",
    );
  }
  return view;
}

function checkSequences(compiled: CompiledMark): void {
  const steps = marksIn(compiled).flatMap(({ data = [] }) =>
    data.flatMap((set) => set.transform ?? []),
  );
  for (const { type, start, stop, step = 1 } of steps) {
    if (type === "sequence" && (Number(stop) - Number(start)) / Number(step) > maxSequenceRows) {
      const limit = maxSequenceRows.toLocaleString("en");
      throw new Error(
        `Its sequence has more rows than the limit of ${limit}. Use a larger "step".`,
      );
    }
  }
}
