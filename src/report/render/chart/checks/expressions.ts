import { parseExpression } from "vega";
import { cached } from "../../../../common/cached.ts";

interface Node {
  type: string;
  name?: string;
  value?: unknown;
  operator?: string;
  computed?: boolean;
  object: Node;
  property: Node;
  left: Node;
  right: Node;
  argument: Node;
  callee: Node;
  arguments: Node[];
  visit(visitor: (node: Node) => void): void;
}

const parse = (expression: string): Node => parseExpression(expression) as unknown as Node;

/** The fields that an expression reads. For `datum.a.b` these are the paths a.b and a. */
export function pathsIn(expression: string): string[][] {
  const paths: string[][] = [];
  parse(expression).visit((node) => {
    const path = pathOf(node);
    if (path?.length) paths.push(path);
  });
  return paths;
}

const numericFunctions = /^(abs|ceil|floor|round|sqrt|exp|log|pow|a?(sin|cos|tan))$/;

/** The parts of this node that it turns into numbers. */
function numbersIn({ type, operator = "", left, right, argument, ...call }: Node): Node[] {
  if (type === "BinaryExpression" && /^[-*/%]$/.test(operator)) return [left, right];
  if (type === "UnaryExpression" && /^[-+]$/.test(operator)) return [argument];
  if (type !== "CallExpression") return [];
  if (call.callee.name === "format") return call.arguments.slice(0, 1);
  return numericFunctions.test(call.callee.name ?? "") ? call.arguments : [];
}

/** Whether this is a `+` that joins no text, unless one of its fields holds some. */
function isSum({ operator, type, left, right }: Node): boolean {
  return type === "BinaryExpression" && operator === "+" && [left, right].every(mayBeNumber);
}

function mayBeNumber(node: Node): boolean {
  if (typeof node.value === "number" || pathOf(node) || isSum(node)) return true;
  return numbersIn(node).length > 0 && node.callee?.name !== "format";
}

/**
 * The fields that an expression only calculates with, and never tests. `+` also joins text, so
 * `isOnlyAdded` marks a field that need not be a number.
 */
export function operandsIn(expression: string): { path: string[]; isOnlyAdded: boolean }[] {
  const [added, numeric] = [new Set<Node>(), new Set<Node>()];
  const reads = new Map<string, Node[]>();
  parse(expression).visit((node) => {
    if (isSum(node)) added.add(node.left).add(node.right);
    for (const each of numbersIn(node)) numeric.add(each);
    const path = pathOf(node);
    if (path?.length) cached(reads, JSON.stringify(path), () => []).push(node);
  });
  return [...reads]
    .filter(([, nodes]) => nodes.every((node) => added.has(node) || numeric.has(node)))
    .map(([path, nodes]) => ({
      path: JSON.parse(path),
      isOnlyAdded: nodes.every((node) => added.has(node)),
    }));
}

/**
 * The field of a test such as `datum.ms > 100`. For text that is not a number, the test is simply
 * false.
 */
export function comparedWithNumber(expression: string): string[] | undefined {
  const { operator = "", left, right } = parse(expression);
  return /^[<>]=?$/.test(operator) && typeof right.value === "number" ? pathOf(left) : undefined;
}

function pathOf(node: Node): string[] | undefined {
  if (node.type === "Identifier" && node.name === "datum") return [];
  if (node.type !== "MemberExpression") return undefined;
  const outer = pathOf(node.object);
  const key = node.computed ? node.property.value : node.property.name;
  return outer && key !== undefined ? [...outer, String(key)] : undefined;
}
