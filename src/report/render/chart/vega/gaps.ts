// Where Vega would read null as 0, or hide a value beside it. Expressions are in expressions.ts.
import type { View } from "vega";
import { accessPathWithDatum } from "vega-lite";
import { dash } from "./expressions.ts";
import { addPoints, isPath, type SceneItem, sceneMarks } from "./scene.ts";
import { type Spec, stringsIn } from "./spec.ts";

/** The area of a dot, in square pixels. */
const dotArea = 36;

const isValid = (field: string): string => `isValid(${accessPathWithDatum(field)})`;

/** The steps to run in place of `step`. Those of Vega that are not named here skip null themselves. */
export function skippingNulls(step: Spec): object[] {
  if (/^(kde|quantile|loess|regression|geopoint)$/.test(String(step.type))) {
    const fields = [step.field, step.fields, step.x, step.y].flatMap(stringsIn);
    return [...fields.map((field) => ({ type: "filter", expr: isValid(field) })), step];
  }
  if (step.type === "window" && step.sort) {
    // Null would rank before the smallest value.
    const { field: fields, order: orders } = step.sort as { field: string[]; order: string[] };
    const field = fields.flatMap((each) => [{ expr: `!${isValid(each)}` }, each]);
    return [{ ...step, sort: { field, order: orders.flatMap((each) => ["ascending", each]) } }];
  }
  // The share of a stack that adds up to zero is NaN. It is drawn as a bar of no height.
  const shares = step.offset === "normalize" ? stringsIn(step.as) : [];
  return [
    step,
    ...shares.map((as) => ({ type: "formula", as, expr: `datum[${JSON.stringify(as)}] || 0` })),
  ];
}

/** Writes null as a dash in the labels of a drawn chart, and adds a dot for each lone value. */
export function showGaps(view: View): void {
  for (const mark of sceneMarks(view)) {
    for (const item of mark.items) {
      // An axis or a legend would format null as 0, or as January 1970.
      const isOfNull = /-label$/.test(mark.role) && item.datum.value === null;
      if (isOfNull && item.text === item.datum.label) item.text = dash;
    }
    if (mark.role !== "mark" || !isPath(mark)) continue;
    // A value with a gap on both sides would be a line of no length.
    const dots = mark.items
      .filter((item, i, all) => isDrawn(item) && !isDrawn(all[i - 1]) && !isDrawn(all[i + 1]))
      .map(({ x, y, stroke, fill = stroke, opacity }) => ({ x, y, fill, opacity, size: dotArea }));
    addPoints(mark, "lone-value", dots);
  }
}

function isDrawn(item: SceneItem | undefined): boolean {
  return item !== undefined && item.defined !== false;
}
