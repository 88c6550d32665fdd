// Faults that can be seen in the specification, as its author wrote it.
import { isRecord } from "../../../../notebook/values/encode.ts";
import { refuseRemote } from "../../markup/images.ts";
import { objectsIn, type Spec, stringsIn } from "../vega/spec.ts";

/** With far more rows, Node would run out of memory and abort the whole process. */
const maxSequenceRows = 10_000_000;

export function checkSource(source: Spec): void {
  for (const { data, bind, name } of objectsIn(source)) {
    if (data) checkData(data as Spec, source);
    if (objectsIn(bind).some(({ input, element }) => input || element)) {
      throw new Error(
        `The control of "${name}" cannot be shown, because a chart is a still picture. Remove its "bind", or use widget().`,
      );
    }
  }
}

function checkData(data: Spec, { datasets }: Spec): void {
  if (!isRecord(data)) throw new Error('"data" must be an object, such as { values: rows }.');
  if (data.url)
    refuseRemote(`Pass the rows as "values", perhaps from file(). The data URL ${data.url}`);
  const values = data.values ?? Object(datasets)[String(data.name)];
  if (!(values ?? data.sequence ?? data.graticule ?? data.sphere)) {
    throw new Error('"data" has no "values", and names none of "datasets".');
  }
  if (Array.isArray(values) && values.includes(null)) {
    throw new Error(`The row "values[${values.indexOf(null)}]" is null or undefined.`);
  }
  const { start, stop, step = 1 } = Object(data.sequence);
  if ((stop - start) / step > maxSequenceRows) {
    const limit = maxSequenceRows.toLocaleString("en");
    throw new Error(`Its sequence has more rows than the limit of ${limit}. Use a larger "step".`);
  }
}

/** Vega-Lite groups rows by the fields of a tooltip too, so a tooltip could change the marks. */
export function checkTooltips(normalized: Spec): void {
  const groupOf = ({ field, timeUnit, bin }: Spec) => JSON.stringify([field, timeUnit, bin]);
  for (const { encoding } of objectsIn(normalized)) {
    const { tooltip, ...others } = Object(encoding);
    const drawn = objectsIn(others);
    const hasTotals = drawn.some(({ aggregate }) => aggregate);
    const groups = drawn.filter(({ aggregate }) => !aggregate).map(groupOf);
    for (const shown of objectsIn(tooltip)) {
      if (hasTotals && shown.field && !shown.aggregate && !groups.includes(groupOf(shown))) {
        throw new Error(
          `The tooltip "${shown.field}" would split each total into parts. Put that field in "detail" or "color" too, or, if it is a number, give it an "aggregate".`,
        );
      }
      if (!hasTotals && shown.aggregate) {
        throw new Error(
          `The tooltip "${shown.field ?? shown.aggregate}" would merge rows, because nothing else has an "aggregate". Calculate it with a "joinaggregate" transform.`,
        );
      }
    }
  }
}

/** The fields on x and y that Vega-Lite takes for categories only because they have no type. */
export function untypedFields(normalized: Spec): unknown[] {
  const axes = objectsIn(normalized).flatMap(({ encoding }) => [
    Object(encoding).x ?? {},
    Object(encoding).y ?? {},
  ]);
  const categories = axes.filter(({ type }) => /^(ordinal|nominal)$/.test(type));
  return axes
    .filter(({ type, scale, sort }) => !type && !scale?.type && !Array.isArray(sort))
    .map(({ field }) => field)
    .filter((name) => !categories.some(({ field }) => field === name));
}

/** Vega cannot blend CSS variables. It would give every row the same colour. */
export function checkColourRanges(compiled: Spec): void {
  for (const { type, range } of objectsIn(compiled)) {
    const variable = stringsIn(range).find((colour) => colour.startsWith("var("));
    if (!variable || !/^(linear|log|pow|sqrt|symlog|time|utc)$/.test(String(type))) continue;
    throw new Error(
      `A continuous scale cannot blend "${variable}". Write a colour such as "#0072b2".`,
    );
  }
}
