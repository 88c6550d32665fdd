import { createRequire } from "node:module";
import type { Node, Program } from "@babel/types";

export type { Node, Program };

export function parseModule(code: string): Program {
  // Loaded here, because most chapters never need it.
  const { parse } = createRequire(import.meta.url)(
    "@babel/parser",
  ) as typeof import("@babel/parser");
  return parse(code, {
    sourceType: "module",
    plugins: ["typescript", "decorators", "decoratorAutoAccessors", "deprecatedImportAssert"],
    // The compilers report the errors. This parser only has to find the parts of the code.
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

export interface Insertion {
  index: number;
  text: string;
}

/** The code with these texts put in. They must be sorted by their index. */
export function insert(code: string, insertions: readonly Insertion[]): string {
  const pieces = insertions.map(
    ({ index, text }, i) => code.slice(insertions[i - 1]?.index ?? 0, index) + text,
  );
  return pieces.join("") + code.slice(insertions.at(-1)?.index ?? 0);
}
