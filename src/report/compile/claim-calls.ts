import { packageName } from "../../common/package-info.ts";
import { type Node, type Program, walk } from "../../common/syntax-tree.ts";
import { type Branch, branchesOn } from "./branches.ts";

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

/** The calls of the `claim` that the chapter imports from the notebook, with the routes to them. */
export function findClaimCalls(program: Program): ClaimCall[] {
  const names = importedNames(program);
  const routeTo = routesIn(program);
  const calls: ClaimCall[] = [];
  walk(program, (call, ancestors) => {
    if (call.type !== "CallExpression" || !names.has(nameOf(call.callee))) return;
    const last = call.arguments.at(-1);
    const [variable = ""] = nameOf(call.callee).split(".");
    const locals = ancestors.flatMap(declarationsIn).flatMap(boundNames);
    if (!last || locals.includes(variable)) return;
    const lastArgument = last.type === "SpreadElement" ? last.argument : last;
    calls.push({ call, lastArgument, route: routeTo([...ancestors, call]) });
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

/** What may declare a variable that is local to this function, block, loop or `catch`. */
function declarationsIn(scope: Node): (Node | null | undefined)[] {
  if ("params" in scope) return scope.params;
  if (scope.type === "BlockStatement") return scope.body;
  if (scope.type === "SwitchStatement") return scope.cases.flatMap(({ consequent }) => consequent);
  if (scope.type === "ForStatement") return [scope.init];
  if (scope.type === "ForOfStatement" || scope.type === "ForInStatement") return [scope.left];
  return scope.type === "CatchClause" ? [scope.param] : [];
}

/** The variables that a declaration or a pattern such as `{ a, b: [c] }` makes. */
function boundNames(node: Node | null | undefined): string[] {
  if (!node) return [];
  if (node.type === "VariableDeclaration") return node.declarations.flatMap(boundNames);
  if (node.type === "ObjectPattern") return node.properties.flatMap(boundNames);
  if (node.type === "ArrayPattern") return node.elements.flatMap(boundNames);
  if (node.type === "ObjectProperty") return boundNames(node.value);
  if (node.type === "AssignmentPattern") return boundNames(node.left);
  if (node.type === "RestElement") return boundNames(node.argument);
  return "id" in node ? boundNames(node.id) : [nameOf(node)];
}

function nameOf(node: Node): string {
  if (node.type === "MemberExpression") return `${nameOf(node.object)}.${nameOf(node.property)}`;
  return node.type === "Identifier" ? node.name : "";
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
