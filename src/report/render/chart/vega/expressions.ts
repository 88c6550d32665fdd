// In JavaScript, `null * 2` is 0 and `null < 100` is true. A chart's expressions follow SQL instead:
// what is calculated from null is null. Vega has no setting for that, so we translate them.
import { expressionFunction, parseExpression } from "vega";
import { objectsIn, type Spec, stringsIn } from "./spec.ts";

type Child = "object" | "property" | "left" | "right" | "argument" | "callee" | "key" | "value";
interface Node
  extends Record<Child | "test" | "consequent" | "alternate", Node>,
    Record<"arguments" | "elements" | "properties", Node[]>,
    Record<"type" | "name" | "operator" | "raw" | "computed", string> {
  visit(visitor: (node: Node) => void): void;
}

/** How null is shown in a text. */
export const dash = "–";
/** These functions are given null itself, because they test for it or look it up. */
const tests = /^(is[A-Z]|vl[A-Z]|indexof$|scale$)/;
/** To these functions, "" is text. To all others it is a missing number or date. */
const ofText = /^(length|lower|upper|trim|pad|replace|slice|split|substring|test|truncate)$/;

const operators: Record<string, (a: number, b: number) => unknown> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
};

/** An empty cell of a CSV file is "", which stands for null among numbers and dates. */
export function isGap(value: unknown): boolean {
  return value === null || (typeof value === "string" && value.trim() === "");
}

expressionFunction("hasGap", (...values: unknown[]) => values.some(isGap));
expressionFunction("hasNull", (...values: unknown[]) => values.includes(null));
expressionFunction("operate", (operator: string, a: number, b: number, unknown: unknown) =>
  isGap(a) || isGap(b) ? unknown : operators[operator]?.(a, b),
);
// A `+` that may join texts. `fields` names each operand that is read straight from the row.
expressionFunction("plus", (operands: [number, number], fields: string[], unknown: unknown) => {
  const types = operands.map((each) => typeof each);
  const blank = fields[operands.findIndex((each) => each !== null && isGap(each))];
  if (blank && types.includes("number")) {
    throw new Error(
      `The field "${blank}" is "" in a sum. Write null for a gap, or start with '' + to join texts.`,
    );
  }
  const texts = operands.map((each) => (each === null ? dash : String(each)));
  if (types.includes("string")) return texts.join("");
  return operands.some(isGap) ? unknown : operands[0] + operands[1];
});

/** Translates each expression of a compiled chart that reads a row. */
export function propagateNulls(compiled: Spec): void {
  for (const part of objectsIn(compiled)) {
    for (const key of ["expr", "test", "signal"]) {
      const [text = ""] = stringsIn(part[key]);
      if (/\b(datum|parent)\b/.test(text)) part[key] = print(parseExpression(text) as never);
    }
  }
}

/** The fields that an expression reads, as in `datum.ms` or `datum["ms"]`. */
export function fieldsIn(expression: string): string[] {
  const fields: string[] = [];
  (parseExpression(expression) as unknown as Node).visit(({ object, property, computed }) => {
    const name = object?.name === "datum" && (computed ? property.value : property.name);
    if (typeof name === "string") fields.push(name);
  });
  return fields;
}

/** The translated text of a node. `unknown` is the text of what a calculation with a gap gives. */
function print(node: Node, unknown: string = "null"): string {
  const { operator, left, right } = node;
  switch (node.type) {
    case "MemberExpression":
      if (node.computed) return `${print(node.object)}[${print(node.property)}]`;
      return `${print(node.object)}.${node.property.name}`;
    case "ArrayExpression":
      return `[${node.elements.map((each) => print(each))}]`;
    case "ObjectExpression":
      return `{${node.properties.map(({ key, value }) => `${print(key)}: ${print(value)}`)}}`;
    case "ConditionalExpression":
      return printCall("if", [node.test, node.consequent, node.alternate], unknown);
    case "LogicalExpression":
      return `(${print(left, unknown)} ${operator} ${print(right, unknown)})`;
    case "UnaryExpression":
      if (operator === "!") return choose(node.argument, "false", "true", unknown);
      return guard("hasGap", [node.argument], `${operator}${print(node.argument)}`, unknown);
    case "BinaryExpression":
      if (!(operator in operators)) return `(${print(left)} ${operator} ${print(right)})`;
      if (operator === "+" && !isFieldPlusNumber(left, right)) {
        const fields = [left, right].map(({ property }) => property?.name ?? property?.value);
        return `plus([${print(left)}, ${print(right)}], ${JSON.stringify(fields)}, ${unknown})`;
      }
      return `operate("${operator}", ${print(left)}, ${print(right)}, ${unknown})`;
    case "CallExpression":
      return printCall(node.callee.name, node.arguments, unknown);
    default:
      return node.name ?? node.raw;
  }
}

/** Such as `datum.ms + 1`, where "" can only be a missing number. */
function isFieldPlusNumber(...operands: Node[]): boolean {
  const hasField = operands.some(({ type }) => type === "MemberExpression");
  return hasField && operands.some(({ value }) => typeof value === "number");
}

function printCall(name: string, given: Node[], unknown: string): string {
  const printed = given.map((each) => print(each, name === "if" ? unknown : "null"));
  if (name === "if") return choose(given[0] as Node, `${printed[1]}`, `${printed[2]}`, unknown);
  const call = `${name}(${printed})`;
  if (/format$/i.test(name)) return guard("hasGap", given.slice(0, 1), call, `"${dash}"`);
  if (tests.test(name)) return call;
  return guard(ofText.test(name) ? "hasNull" : "hasGap", given, call, unknown);
}

function guard(test: string, inputs: Node[], result: string, unknown: string): string {
  const variables = inputs.filter(({ type }) => type !== "Literal").map((each) => print(each));
  return variables.length > 0 ? `(${test}(${variables}) ? ${unknown} : ${result})` : `(${result})`;
}

/** A test is false only if it stays false when each comparison with a gap is taken to be true. */
function choose(test: Node, ifTrue: string, ifFalse: string, unknown: string): string {
  const [surely, perhaps] = [print(test), print(test, "true")];
  const otherwise = surely === perhaps ? ifFalse : `${perhaps} ? ${unknown} : ${ifFalse}`;
  return `(${surely} ? ${ifTrue} : ${otherwise})`;
}
