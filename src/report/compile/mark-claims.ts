// Every claim in a cell must run. We insert marks into the code, which record the places that ran.
import { messageOf } from "../../common/errors.ts";
import {
  type Insertion,
  insert,
  type Node,
  type Program,
  parseModule,
} from "../../common/syntax-tree.ts";
import { fail, type Position } from "../base/problem.ts";
import type { Branch } from "./branches.ts";
import type { ChapterModule } from "./chapter-module.ts";
import { findClaimCalls, type Route } from "./claim-calls.ts";

export interface MarkedCode {
  code: string;
  /** Maps a position in `code` to the same place in the code without marks. */
  unmark(at: Position): Position;
  /** The claims that a run did not make, unless a condition chose to skip them. */
  unmadeClaims(reached: ReadonlySet<number>): Position[];
}

interface Mark extends Insertion, Position {
  /** Orders insertions at the same index, so that the marks of nested nodes nest too. */
  rank: number;
}

export function markClaims(module: ChapterModule): MarkedCode {
  const calls = /\bclaim\b/.test(module.code) ? findClaimCalls(parse(module)) : [];
  const marks = new Map<Node, number>();
  const insertions: Mark[] = [];
  function mark(node: Node, around: (reach: string) => [string, string]): void {
    if (marks.has(node)) return;
    insertions.push(...surround(node, ...around(`__snippets.reach(${marks.size}`)));
    marks.set(node, marks.size);
  }
  const routes = new Set(calls.map(({ route }) => route));
  for (const { branches, uses } of routes) {
    for (const use of uses) routes.add(use);
    for (const branch of branches) {
      mark(branch.condition, afterValue);
      mark(branch.body, onEntry(branch));
    }
  }
  for (const { lastArgument } of calls) mark(lastArgument, afterValue);
  insertions.sort((a, b) => a.index - b.index || a.rank - b.rank);

  function unmadeClaims(reached: ReadonlySet<number>): Position[] {
    const got = (node: Node): boolean => reached.has(marks.get(node) as number);
    /**
     * For each route to a place, whether a condition skipped it. A recursive call is not a route.
     */
    function skippedRoutes({ branches, uses }: Route, callers: Route[][]): boolean[] {
      if (branches.some(({ condition, body }) => got(condition) && !got(body))) return [true];
      if (callers.includes(uses)) return [];
      return uses.length === 0
        ? [false]
        : uses.flatMap((use) => skippedRoutes(use, [...callers, uses]));
    }
    function isSkipped(route: Route): boolean {
      const skipped = skippedRoutes(route, []);
      return skipped.length > 0 && !skipped.includes(false);
    }
    return calls
      .filter(({ lastArgument, route }) => !got(lastArgument) && !isSkipped(route))
      .map(({ call }) => startOf(call));
  }
  const code = insert(module.code, insertions);
  return { code, unmark: (at) => unmark(at, insertions), unmadeClaims };
}

function afterValue(reach: string): [string, string] {
  return [`${reach}, (`, "))"];
}

function onEntry({ body, isInList }: Branch): (reach: string) => [string, string] {
  if (isInList) return (reach) => [`;${reach});`, ""];
  return (reach) =>
    body.type.endsWith("Statement") ? [`{${reach});`, "}"] : [`(${reach}), `, ")"];
}

function parse({ code, locate }: ChapterModule): Program {
  try {
    return parseModule(code);
  } catch (error) {
    const { line = 1, column = 0 } = (error as { loc?: Position }).loc ?? {};
    const message = messageOf(error).replace(/ \(\d+:\d+\)$/, "");
    fail(locate({ line, column: column + 1 }), `Syntax error: ${message}`);
  }
}

function startOf({ loc }: Node): Position {
  return { line: loc?.start.line ?? 1, column: (loc?.start.column ?? 0) + 1 };
}

function surround(node: Node, before: string, after: string): Mark[] {
  const [start, end] = [Number(node.start), Number(node.end)];
  // A statement may cover the same text as its expression, but must count as the outer node.
  const size = end - start + (node.type.endsWith("Statement") ? 0.5 : 0);
  const endsAt = { line: node.loc?.end.line ?? 1, column: (node.loc?.end.column ?? 0) + 1 };
  return [
    { ...startOf(node), index: start, text: before, rank: 1 / size },
    { ...endsAt, index: end, text: after, rank: -1 / size },
  ];
}

function unmark({ line, column }: Position, insertions: Mark[]): Position {
  let original = column;
  for (const each of insertions) {
    if (each.line !== line || each.column >= original) continue;
    original = Math.max(each.column, original - each.text.length);
  }
  return { line, column: original };
}
