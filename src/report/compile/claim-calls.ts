import { packageName } from "../package-info.ts";
import { type Node, type Program, walk } from "./syntax-tree.ts";

/** Code that runs only if its condition says so. */
export interface Branch {
  condition: Node;
  body: Node;
}

export interface ClaimCall {
  call: Node;
  lastArgument: Node;
  branches: Branch[];
}

/** The calls of the notebook's `claim` in a chapter, with the branches that they stand in. */
export function findClaimCalls(program: Program): ClaimCall[] {
  const names = namesOfClaim(program);
  const calls: ClaimCall[] = [];
  walk(program, (call, ancestors) => {
    if (call.type !== "CallExpression") return;
    const [first, last] = [call.arguments[0], call.arguments.at(-1)];
    const isSpread = last?.type === "SpreadElement";
    if (!last || (call.arguments.length !== 3 && !isSpread)) return;
    const name = nameOf(call.callee);
    // A helper may pass `claim` on. Its sentence tells it from, say, a worker's claim of a job.
    const isPassedOn = name === "claim" && isSentence(first);
    if (!names.has(name) && !isPassedOn) return;
    const branches = ancestors.flatMap((_, depth) => branchAt([...ancestors, call], depth) ?? []);
    calls.push({ call, lastArgument: isSpread ? last.argument : last, branches });
  });
  return calls;
}

function namesOfClaim({ body }: Program): Set<string> {
  const specifiers = body.flatMap((node) =>
    node.type === "ImportDeclaration" && node.source.value === `${packageName}/notebook`
      ? node.specifiers
      : [],
  );
  return new Set(
    specifiers.flatMap((each) => {
      if (each.type !== "ImportSpecifier") return `${each.local.name}.claim`;
      return nameOf(each.imported) === "claim" ? each.local.name : [];
    }),
  );
}

function nameOf(node: Node): string {
  if (node.type === "MemberExpression") return `${nameOf(node.object)}.${nameOf(node.property)}`;
  return node.type === "Identifier" ? node.name : "";
}

function isSentence(node: Node | undefined): boolean {
  if (node?.type === "TemplateLiteral") return node.quasis.some(({ value }) => / /.test(value.raw));
  return node?.type === "StringLiteral" && node.value.includes(" ");
}

function branchAt(path: Node[], depth: number): Branch | undefined {
  const [outer, node, body] = [path[depth - 1], path[depth], path[depth + 1] as Node];
  if (node?.type === "IfStatement" || node?.type === "ConditionalExpression") {
    return body === node.test ? undefined : { condition: node.test, body };
  }
  if (node?.type === "LogicalExpression") {
    return body === node.left ? undefined : { condition: node.left, body };
  }
  if (node?.type === "SwitchCase" && outer?.type === "SwitchStatement" && node.consequent[0]) {
    return { condition: outer.discriminant, body: node };
  }
  return undefined;
}
