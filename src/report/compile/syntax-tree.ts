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

/** A cell's imports and its other code, each with the rest blanked so that no column moves. */
export function separateImports(code: string): { imports: string; rest: string } {
  const blank = (text: string): string => text.replace(/./g, " ");
  let [imports, rest] = ["", ""];
  for (const { start, end } of importsOf(code)) {
    const [before, statement] = [
      code.slice(rest.length, Number(start)),
      code.slice(Number(start), Number(end)),
    ];
    imports += blank(before) + statement;
    // The semicolon keeps apart the statements that stood around it.
    rest += `${before};${blank(statement.slice(1))}`;
  }
  return { imports, rest: rest + code.slice(rest.length) };
}

function importsOf(code: string): Node[] {
  try {
    return parseModule(code).body.filter(({ type }) => type === "ImportDeclaration");
  } catch {
    // The compilers will report the syntax error, with its place.
    return [];
  }
}
