// What each part of a compiled chart needs of the fields that it reads.
import * as vega from "vega";
import { fieldsIn } from "../vega/expressions.ts";
import { type Spec, stringsIn } from "../vega/spec.ts";
import type { Need, Use } from "./values.ts";

const { definition } = vega as unknown as {
  definition(step: unknown): { params: { name: string; type: string }[] };
};

const numericParameters =
  /^((bin|extent|kde|quantile|stack|timeunit)\.field|(loess|regression)\.[xy]|geopoint\.fields)$/;
const numericOperations = /^(sum|product|mean|average|variance|std|median|q\d|ci\d|exponential)/;
const numericExpressions = [
  // A test such as `datum.ms > 100`, which text would simply fail.
  /^datum(\.\w+|\[[^\]]+\]) *[<>]=? *-?[\d.]+$/,
  // Vega-Lite's own filter of the rows that a continuous scale cannot place.
  /^(?=.*isFinite)(\(?is(Date|Valid|Finite)\(\+?datum\["(\\.|[^"\\])*"\]\)+( && | \|\| )?)+$/,
];

export function usesOf(fields: unknown, need: Need): Use[] {
  return stringsIn(fields).map((field) => ({ path: vega.splitAccessPath(field), need }));
}

/** Vega's definition of a step tells which of its parameters name fields. */
export function usesInStep(step: Spec): Use[] {
  return definition(step.type).params.flatMap(({ name, type }) => {
    const given = step[name];
    if (type === "compare") return usesOf(Object(given).field, "readable");
    if (type === "expr") {
      const isNumeric = numericExpressions.some((pattern) => pattern.test(String(given)));
      return usesInExpression(given, isNumeric && step.type === "filter" ? "numeric" : "readable");
    }
    // A lookup's values are in the other data set.
    if (type !== "field" || name === "values") return [];
    if (numericParameters.test(`${step.type}.${name}`)) return usesOf(given, "numeric");
    if (step.type === "pivot" && name === "value") return usesInOperation(given, step.op ?? "sum");
    const operations = name === "fields" ? stringsIn(step.ops) : [];
    return [given].flat().flatMap((field, index) => usesInOperation(field, operations[index]));
  });
}

export function usesInOperation(field: unknown, operation: unknown): Use[] {
  const name = String(operation);
  if (field === "*") return [];
  if (numericOperations.test(name)) return usesOf(field, "numeric");
  if (/^(arg)?(min|max)$/.test(name)) return usesOf(field, "ordered");
  return usesOf(
    field,
    /^(count|valid|missing|distinct|values)$/.test(name) ? "readable" : "complete",
  );
}

export function usesInExpression(expression: unknown, need: Need): Use[] {
  return [...new Set(stringsIn(expression).flatMap(fieldsIn))].map((name) => ({
    path: [name],
    need,
  }));
}
