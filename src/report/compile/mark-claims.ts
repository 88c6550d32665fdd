// Every claim in a cell must run. We insert marks into the code, which record the places that ran.
import { type Node, parseModule, type Wrapper, walk, wrap } from "../../common/syntax-tree.ts";
import type { Position } from "../base/problem.ts";
import type { ChapterModule } from "./chapter-module.ts";
import { findClaimCalls, type Route } from "./claim-calls.ts";

export interface MarkedCode {
  code: string;
  /** Maps a position in `code` to the same place in the code without marks. */
  unmark(at: Position): Position;
  /** The first claim that a run did not make, unless a condition chose to skip it. */
  unmadeClaim(reached: ReadonlySet<string>): Position | undefined;
}

/** What we insert stands between two comments, for `unmark`. No chapter has a NUL of its own. */
const inserted = (text: string): string => `/*\0{*/${text}/*}\0*/`;
const insertions = /\/\*\0\{\*\/.*?(\/\*\}\0\*\/|$)/g;

export function markClaims(plain: string): MarkedCode {
  if (!/\bclaim\b/.test(plain))
    return { code: plain, unmark: (at) => at, unmadeClaim: () => undefined };
  const program = parseModule(plain);
  const calls = findClaimCalls(program);
  const marks = new Map(calls.map(({ lastArgument }) => [lastArgument, afterValue]));
  const routes = new Set(calls.map(({ route }) => route));
  for (const { branches, uses } of routes) {
    for (const use of uses) routes.add(use);
    for (const { condition, body, isInList } of branches) {
      marks.set(condition, afterValue).set(body, isInList ? beforeStatement : onEntry);
    }
  }
  const wrappers: Wrapper[] = [];
  walk(program, (node) => {
    const mark = marks.get(node);
    if (!mark) return;
    const [before, after] = mark(`__snippets.reach("${nameOf(node)}"`, node);
    wrappers.push([Number(node.start), Number(node.end), inserted(before), inserted(after)]);
  });
  const code = wrap(plain, wrappers);
  const lines = code.split(/[\n\u2028\u2029]/);
  return {
    code,
    unmark({ line, column }) {
      const before = lines[line - 1]?.slice(0, column - 1) ?? "";
      return { line, column: before.replace(insertions, "").length + 1 };
    },
    unmadeClaim(reached) {
      const got = (node: Node): boolean => reached.has(nameOf(node));
      const unmade = calls.find(
        ({ lastArgument, route }) => !got(lastArgument) && !isSkipped(route, got),
      );
      const start = unmade?.call.loc?.start;
      return start && { line: start.line, column: start.column + 1 };
    },
  };
}

/** The module as it runs. */
export function withMarks(module: ChapterModule, { code, unmark }: MarkedCode): ChapterModule {
  return { ...module, code, locate: (at) => module.locate(unmark(at)) };
}

type Mark = (reach: string, node: Node) => [before: string, after: string];

const afterValue: Mark = (reach) => [`${reach}, (`, "))"];
const beforeStatement: Mark = (reach) => [`;${reach});`, ""];
const onEntry: Mark = (reach, { type }) =>
  type.endsWith("Statement") ? [`{${reach});`, "}"] : [`(${reach}), `, ")"];

function nameOf({ type, start, end }: Node): string {
  return `${type} ${start}-${end}`;
}

/** Whether a condition skipped every route to a place. A recursive call is not a route. */
function isSkipped(place: Route, got: (node: Node) => boolean): boolean {
  function skipped({ branches, uses }: Route, callers: Route[][]): boolean[] {
    if (branches.some(({ condition, body }) => got(condition) && !got(body))) return [true];
    if (callers.includes(uses)) return [];
    return uses.length === 0 ? [false] : uses.flatMap((use) => skipped(use, [...callers, uses]));
  }
  const routes = skipped(place, []);
  return routes.length > 0 && !routes.includes(false);
}
