import { parseExpression } from "vega";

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
