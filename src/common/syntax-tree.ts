import { createRequire } from "node:module";
import type { Node, Program } from "@babel/types";

export type { Node, Program };

let babel: typeof import("@babel/parser");

export function parseModule(code: string): Program {
  // Loaded here, because most commands never need it.
  babel ??= createRequire(import.meta.url)("@babel/parser");
  return babel.parse(code, {
    sourceType: "module",
    plugins: ["typescript", "decorators", "decoratorAutoAccessors", "deprecatedImportAssert"],
    // It throws only if it cannot find the parts of the code. The compilers report the other errors.
    errorRecovery: true,
    attachComment: false,
  }).program;
}

/** Visits each node with its ancestors, the outermost first. */
export function walk(
  node: Node,
  visit: (node: Node, ancestors: readonly Node[]) => void,
  ancestors: Node[] = [],
): void {
  visit(node, ancestors);
  ancestors.push(node);
  for (const child of Object.values(node).flat()) {
    if (typeof child?.type === "string") walk(child, visit, ancestors);
  }
  ancestors.pop();
}

/** The text to put before and after a range of the code. */
export type Wrapper = [start: number, end: number, opening: string, closing: string];

/** The code with these wrappers put in. Where they nest, the outer one must be first in the list. */
export function wrap(code: string, wrappers: readonly Wrapper[]): string {
  const texts = [
    ...wrappers.map(([, end, , closing]) => [end, closing] as const).reverse(),
    ...wrappers.map(([start, , opening]) => [start, opening] as const),
  ].sort(([a], [b]) => a - b);
  const pieces = texts.map(([index, text], i) => code.slice(texts[i - 1]?.[0], index) + text);
  return pieces.join("") + code.slice(texts.at(-1)?.[0]);
}
