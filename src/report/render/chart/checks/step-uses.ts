import * as vega from "vega";
import type { Step } from "../compiled.ts";
import type { Row } from "../scene.ts";
import { comparedWithNumber, pathsIn } from "./expressions.ts";
import { FieldUse, type Need } from "./field-use.ts";

interface Definition {
  params: { name: string; type: string }[];
}

const { definition } = vega as unknown as { definition(type: string): Definition };

/** The parameters whose fields these steps calculate with. */
const numericParameters = new Set(
  `bin.field extent.field geopoint.fields kde.field loess.x loess.y quantile.field regression.x
  regression.y stack.field timeunit.field`.split(/\s+/),
);
const numericOperations = /^(sum|product|mean|average|variance|std|median|q\d|ci\d|exponential)/;
const countingOperations = /^(count|valid|missing|distinct|values)$/;
const extremeOperations = /^(arg)?(min|max)$/;

/** Vega-Lite writes this filter to drop each row that a continuous scale cannot place. */
const dropsInvalidRows =
  /^(\(?(isDate|isValid|isFinite)\(\+?datum\["(\\.|[^"\\])*"\]\)+( && | \|\| )?)+$/;

/** The fields that one step of the data flow reads, as Vega's own definition of the step tells. */
export function usesOf(step: Step): FieldUse[] {
  return definition(step.type).params.flatMap(({ name, type }) => {
    const given = step[name];
    if (type === "expr" && typeof given === "string") return expressionUses(step.type, given);
    if (type === "compare") return fieldUses(Object(given).field, "in some row");
    // A lookup's values are in the other data set.
    if (type !== "field" || name === "values") return [];
    return [given].flat().flatMap((field, index) => {
      if (name === "fields" && Array.isArray(step.ops))
        return operationUses(field, step.ops[index]);
      if (step.type === "pivot" && name === "value") return operationUses(field, step.op ?? "sum");
      const isNumeric = numericParameters.has(`${step.type}.${name}`);
      return fieldUses(field, isNumeric ? "a number" : "in every row");
    });
  });
}

export function fieldUses(fields: unknown, need: Need): FieldUse[] {
  return [fields]
    .flat()
    .filter((field) => typeof field === "string")
    .map((field) => new FieldUse(vega.splitAccessPath(field), need));
}

export function operationUses(field: unknown, operation: unknown): FieldUse[] {
  if (typeof field !== "string" || field === "*") return [];
  const name = String(operation);
  if (extremeOperations.test(name)) return [new ExtremeUse(vega.splitAccessPath(field))];
  if (numericOperations.test(name)) return fieldUses(field, "a number");
  return fieldUses(field, countingOperations.test(name) ? "in some row" : "in every row");
}

/** An author's expression may test whether a row has a field, so only some row must have it. */
export function expressionUses(type: string, expression: string): FieldUse[] {
  const compared = type === "filter" ? comparedWithNumber(expression) : undefined;
  if (compared) return [new FieldUse(compared, "a number")];
  // `isValid` alone also tests text and the shapes of a map.
  const isOfNumbers = dropsInvalidRows.test(expression) && expression.includes("isFinite(");
  const need = type === "filter" && isOfNumbers ? "a number" : "in some row";
  return pathsIn(expression)
    .filter((path) => path.length === 1)
    .map((path) => new FieldUse(path, need));
}

/** Vega compares text by its letters, so the larger of "950" and "1200" would be "950". */
class ExtremeUse extends FieldUse {
  private first?: string;

  constructor(path: readonly string[]) {
    super(path, "in every row");
  }

  override see(row: Row): void {
    super.see(row);
    const value = this.valueIn(row);
    if (typeof value !== "string" || !/^-?\d[\d,.]*$/.test(value)) return;
    this.first ??= value;
    if (value < this.first !== Number(value) < Number(this.first)) {
      this.refuse(row, "which is text, so it would be compared letter by letter. Write a number.");
    }
  }
}
