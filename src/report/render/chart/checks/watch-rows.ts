// Vega drops a row that it cannot use, and says nothing. So we add steps to its data flow that
// look at the rows just before each of its own steps does.
import * as vega from "vega";
import { isRecord, type Json } from "../../../../notebook/values/encode.ts";
import { refuseRemote } from "../../markup/images.ts";
import { type CompiledMark, type DataSet, marksIn, type Step } from "../compiled.ts";
import type { Row } from "../scene.ts";
import { aroundConversion, type Watcher } from "./conversions.ts";
import type { FieldUse } from "./field-use.ts";
import { keepingGaps } from "./gaps.ts";
import { lookupUses } from "./lookups.ts";
import { partsOf, type Spec } from "./spec-names.ts";
import { fieldUses, operationUses, usesOf } from "./step-uses.ts";

interface Pulse {
  ADD: number;
  visit(which: number, visitor: (row: Row) => void): void;
}

class Watch extends vega.Transform {
  static Definition = { type: "Watch", metadata: {}, params: [{ name: "watcher", type: "*" }] };

  constructor(parameters: unknown) {
    super(null, parameters);
  }

  override transform({ watcher }: { watcher: Watcher }, pulse: Pulse): Pulse {
    const rows: Row[] = [];
    pulse.visit(pulse.ADD, (row) => rows.push(row));
    watcher(rows);
    return pulse;
  }
}
Object.assign(vega.transforms, { watch: Watch });

/**
 * Adds the steps to `compiled`. After the chart has run, each returned use holds its fault, if any.
 */
export function watchRows(compiled: CompiledMark, source: Spec): FieldUse[] {
  const marks = marksIn(compiled);
  const dataSets = marks.flatMap(({ data }) => data ?? []);
  const written = partsOf(source)
    .flatMap(({ transform }) => transform ?? [])
    .filter(isRecord);
  const filtered = new Set(testedAsValid(written));
  const lookups = lookupUses(dataSets, written);
  const outsideUses = [
    ...marks.flatMap(usesByMark),
    ...dataSets.flatMap(usesByLookups),
    ...[...lookups].map(([{ from }, { table }]): UsesOfDataSet => [from, [table]]),
  ];
  const all: FieldUse[] = [];
  const watching = (uses: FieldUse[]): Step[] => {
    all.push(...uses);
    const watcher: Watcher = (rows) => {
      for (const use of uses) for (const row of rows) use.see(row);
    };
    return uses.length > 0 ? [watch(watcher)] : [];
  };
  for (const dataSet of dataSets) {
    requireInline(dataSet);
    const steps = (dataSet.transform ?? []).flatMap((step) => {
      const around = aroundConversion(step);
      if (around) return [watch(around[0]), step, watch(around[1])];
      const lookup = lookups.get(step);
      const uses = lookup ? [lookup] : usesOf(step);
      if (step.type === "filter") for (const use of uses) use.mayDropRows = filtered.has(use.name);
      const [before, after] = keepingGaps(step);
      return [...watching(uses), ...before.map(watch), step, ...after.map(watch)];
    });
    const ofResult = outsideUses.flatMap(([name, uses]) => (name === dataSet.name ? uses : []));
    dataSet.transform = [...steps, ...watching(ofResult)];
  }
  return all;
}

function watch(watcher: Watcher): Step {
  return { type: "watch", watcher };
}

function requireInline({ name, url, source, values, transform }: DataSet): void {
  if (url) refuseRemote(`Pass the rows as "values", perhaps from file(). The data URL ${url}`);
  if (Array.isArray(values) && values.includes(null)) {
    throw new Error(`The row "values[${values.indexOf(null)}]" is null or undefined.`);
  }
  // Vega-Lite keeps each selection in an empty data set.
  if (values === undefined && !source && !transform && !name.endsWith("_store")) {
    throw new Error('"data" has no "values", and names none of "datasets".');
  }
}

type UsesOfDataSet = [name: unknown, uses: FieldUse[]];

/** The fields that split a data set into lines or panels, and those that sort a scale. */
function usesByMark({ from, scales = [] }: CompiledMark): UsesOfDataSet[] {
  const sorts = scales.flatMap(({ domain = {} }): UsesOfDataSet[] => {
    const { field, op } = Object(domain.sort);
    return [[domain.data, operationUses(field, op)]];
  });
  return [[from?.facet?.data, fieldUses(from?.facet?.groupby, "in every row")], ...sorts];
}

function usesByLookups({ transform = [] }: DataSet): UsesOfDataSet[] {
  return transform
    .filter(({ type }) => type === "lookup")
    .map(({ from, key, values }) => [from, fieldUses([key, values].flat(), "in some row")]);
}

/** The fields in filters such as `{ field: "ms", valid: true }`, which drop rows on purpose. */
function testedAsValid(part: Json | undefined): string[] {
  if (Array.isArray(part)) return part.flatMap(testedAsValid);
  if (!isRecord(part)) return [];
  if (part.valid !== undefined) return [vega.splitAccessPath(String(part.field)).join(".")];
  return [part.filter, part.and, part.or, part.not].flatMap(testedAsValid);
}
