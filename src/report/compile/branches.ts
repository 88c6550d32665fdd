import { type Node, walk } from "../../common/syntax-tree.ts";

/** Code that runs only if its condition says so. */
export interface Branch {
  condition: Node;
  /** Where it begins. */
  body: Node;
  /** Whether `body` is one statement of a list, and not the whole branch. */
  isInList: boolean;
}

/** The branches that contain the last node of `path`. */
export function branchesOn(path: readonly Node[]): Branch[] {
  return path.slice(0, -1).flatMap((node, depth) => {
    const [outer, body] = [path[depth - 1], path[depth + 1] as Node];
    if (node.type === "IfStatement" || node.type === "ConditionalExpression") {
      return body === node.test ? [] : { condition: node.test, body, isInList: false };
    }
    if (node.type === "LogicalExpression") {
      return body === node.left ? [] : { condition: node.left, body, isInList: false };
    }
    if (node.type === "SwitchCase" && outer?.type === "SwitchStatement" && node.consequent[0]) {
      return { condition: outer.discriminant, body: node.consequent[0], isInList: true };
    }
    return node.type === "BlockStatement" ? guardsBefore(body, node.body) : [];
  });
}

/** The code after `if (…) return` counts as the else branch of that `if`. */
function guardsBefore(statement: Node, block: Node[]): Branch[] {
  return block.slice(0, block.indexOf(statement)).flatMap((guard, index) => {
    if (guard.type !== "IfStatement" || !jumps(guard)) return [];
    return { condition: guard.test, body: block[index + 1] as Node, isInList: true };
  });
}

function jumps(statement: Node): boolean {
  let found = false;
  walk(statement, ({ type }) => {
    found ||= /^(Return|Continue|Break)Statement$/.test(type);
  });
  return found;
}
