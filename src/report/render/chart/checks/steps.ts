// Vega drops a row that it cannot use, and says nothing. So a field is checked where a step of the
// data flow reads it, which is after the author's filters have dropped what they should.
import { Transform, transforms } from "vega";
import { fieldsIn } from "../vega/expressions.ts";
import { skippingNulls } from "../vega/gaps.ts";
import type { Row } from "../vega/scene.ts";
import { objectsIn, type Spec } from "../vega/spec.ts";
import { checkLookup, mayFindNothing } from "./lookups.ts";
import { keepParsed, parsesField } from "./parsing.ts";
import { usesInOperation, usesInStep, usesOf } from "./uses.ts";
import { checkField, type Use } from "./values.ts";

type Inspect = (rows: Row[], table: Row[]) => void;
type Pulse = { ADD: number; visit(which: number, visitor: (row: Row) => void): void };

/** A step that shows its rows, and those of another data set `table`, to a function. */
class Check extends Transform {
  static Definition = { type: "Check", params: [{ name: "run" }, { name: "table", type: "data" }] };

  override transform({ run, table }: { run: Inspect; table: Row[] }, pulse: Pulse): Pulse {
    const rows: Row[] = [];
    pulse.visit(pulse.ADD, (row) => rows.push(row));
    run(rows, table);
    return pulse;
  }
}
Object.assign(transforms, { check: Check });

const check = (run: Inspect, table?: unknown): object => ({ type: "check", run, table });
const checkUse = (use: Use): object => check((rows) => checkField(rows, use));

/** Adds the checks to the data sets of `compiled`. `source` is the chart as its author wrote it. */
export function addChecks(compiled: Spec, source: Spec): void {
  const parts = objectsIn(compiled);
  const written = objectsIn(source).flatMap(({ transform }) => objectsIn(transform));
  const dataSets = parts.flatMap(({ data }) => (Array.isArray(data) ? (data as Spec[]) : []));
  for (const dataSet of dataSets) {
    const { transform = [] } = dataSet as { transform?: Spec[] };
    const steps = transform.flatMap((step) => withChecks(step, written));
    // The finished rows are split into lines and panels, and give the order of a scale.
    const uses = parts
      .filter(({ data }) => data === dataSet.name)
      .flatMap(({ groupby, sort }) => [
        // For bars with round corners, Vega-Lite groups by an "_end" field that it never makes.
        ...usesOf(groupby, "complete").filter(({ path }) => !path[0]?.endsWith("_end")),
        ...usesInOperation(Object(sort).field, Object(sort).op),
      ]);
    Object.assign(dataSet, { transform: [...steps, ...uses.map(checkUse)] });
  }
}

function withChecks(step: Spec, written: Spec[]): object[] {
  const [, parser, given] = parsesField.exec(String(step.expr)) ?? [];
  if (given && (given.includes("&&") || fieldsIn(given)[0] === step.as)) {
    const keep = check((rows) => keepParsed(rows, String(step.as), parser));
    return [{ ...step, expr: `[${given}, ${step.expr}]` }, keep];
  }
  const uses = usesInStep(step);
  if (step.type === "filter") {
    // A filter such as `{ field: "ms", valid: true }` drops faulty rows on purpose.
    const tested = written.flatMap(({ field, valid }) =>
      valid === undefined ? [] : usesOf(field, "named"),
    );
    for (const use of uses) {
      if (tested.some(({ path }) => path.join(".") === use.path[0])) use.need = "named";
    }
  }
  const steps = uses.map(checkUse);
  if (step.type === "lookup") {
    const mayMiss = mayFindNothing(step, written);
    steps.push(check((rows, table) => checkLookup(step, rows, table, mayMiss), step.from));
  }
  return [...steps, ...skippingNulls(step)];
}
