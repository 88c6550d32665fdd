import { packageName } from "../../common/package-info.ts";
import { type Branch, branchesOn } from "./branches.ts";
import { type Node, type Program, walk } from "./syntax-tree.ts";

const notebook = `${packageName}/notebook`;

/** A place in the code, with what decides whether a run gets there. */
export interface Route {
  branches: Branch[];
  /** For a place in a named function: the routes to each use of that name. */
  uses: Route[];
}

interface ClaimCall {
  call: Node;
  lastArgument: Node;
  route: Route;
}

/** The calls of the notebook's `claim` in a chapter, with the routes to them. */
export function findClaimCalls(program: Program): ClaimCall[] {
  const names = withAliases(importedNames(program), program);
  const routeTo = routesIn(program);
  const calls: ClaimCall[] = [];
  walk(program, (call, ancestors) => {
    if (call.type !== "CallExpression") return;
    const [first, last] = [call.arguments[0], call.arguments.at(-1)];
    const isSpread = last?.type === "SpreadElement";
    if (!last || (call.arguments.length !== 3 && !isSpread)) return;
    const name = nameOf(call.callee);
    // `claim` may come through a helper or an import(). If the first argument is a sentence, we
    // take it for the notebook's function, and not for one that claims a job.
    const isPassedOn = /(^|\.)claim$/.test(name) && isSentence(first);
    if (!names.has(name) && !isPassedOn) return;
    const route = routeTo([...ancestors, call]);
    calls.push({ call, lastArgument: isSpread ? last.argument : last, route });
  });
  return calls;
}

function importedNames({ body }: Program): Set<string> {
  const specifiers = body.flatMap((node) =>
    node.type === "ImportDeclaration" && node.source.value === notebook ? node.specifiers : [],
  );
  return new Set(
    specifiers.flatMap((each) => {
      if (each.type !== "ImportSpecifier") return `${each.local.name}.claim`;
      return nameOf(each.imported) === "claim" ? each.local.name : [];
    }),
  );
}

/** Adds the names from `const c = claim` and `const { claim: c } = notebook`. */
function withAliases(names: Set<string>, program: Program): Set<string> {
  walk(program, (node) => {
    if (node.type !== "VariableDeclarator" || !node.init) return;
    const { id, init } = node;
    const source = init.type === "AwaitExpression" ? init.argument : init;
    const holdsClaim = names.has(`${nameOf(source)}.claim`) || importsNotebook(source);
    if (id.type === "Identifier" && names.has(nameOf(source))) names.add(id.name);
    if (id.type === "Identifier" && holdsClaim) names.add(`${id.name}.claim`);
    if (id.type !== "ObjectPattern" || !holdsClaim) return;
    for (const each of id.properties) {
      const isClaim = each.type === "ObjectProperty" && nameOf(each.key) === "claim";
      if (isClaim && each.value.type === "Identifier") names.add(each.value.name);
    }
  });
  return names;
}

function importsNotebook(node: Node): boolean {
  const isImport = node.type === "CallExpression" && node.callee.type === "Import";
  const name = isImport ? node.arguments[0] : undefined;
  return name?.type === "StringLiteral" && name.value === notebook;
}

function nameOf(node: Node): string {
  if (node.type === "MemberExpression") return `${nameOf(node.object)}.${nameOf(node.property)}`;
  return node.type === "Identifier" ? node.name : "";
}

function isSentence(node: Node | undefined): boolean {
  if (node?.type === "TemplateLiteral") return node.quasis.some(({ value }) => / /.test(value.raw));
  return node?.type === "StringLiteral" && node.value.includes(" ");
}

function routesIn(program: Program): (path: readonly Node[]) => Route {
  const usesByName = new Map<string, Route[]>();
  function usesOf(id: Node): Route[] {
    const name = nameOf(id);
    const known = usesByName.get(name);
    if (known) return known;
    const uses: Route[] = [];
    usesByName.set(name, uses);
    walk(program, (node, ancestors) => {
      const isUse = node.type === "Identifier" && node.name === name && node !== id;
      if (isUse) uses.push(routeTo([...ancestors, node]));
    });
    return uses;
  }
  function routeTo(path: readonly Node[]): Route {
    const id = path.map(functionName).find(Boolean);
    return { branches: branchesOn(path), uses: id ? usesOf(id) : [] };
  }
  return routeTo;
}

function functionName(node: Node): Node | undefined {
  if (node.type === "FunctionDeclaration") return node.id ?? undefined;
  if (node.type !== "VariableDeclarator") return undefined;
  return node.init?.type.endsWith("FunctionExpression") ? node.id : undefined;
}
