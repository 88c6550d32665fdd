// A claim that is shown must be made. Marks in the code tell which places a run has reached.
import { messageOf } from "../../common/message-of.ts";
import { ChapterError, type Position } from "../problem.ts";
import type { ChapterModule } from "./chapter-module.ts";
import { type Branch, findClaimCalls } from "./claim-calls.ts";
import { firstSyntaxProblem } from "./syntax-errors.ts";
import { type Node, type Program, parseModule } from "./syntax-tree.ts";

export interface MarkedCode {
  code: string;
  /** Maps a position in `code` to the same place in the code without marks. */
  unmark(at: Position): Position;
  /** The claims that a run did not make, unless a condition chose to skip them. */
  unmadeClaims(reached: ReadonlySet<number>): Position[];
}

interface Insertion extends Position {
  index: number;
  text: string;
  /** Orders the insertions at one index, so that those around an inner node nest in the outer's. */
  rank: number;
}

export async function markClaims(module: ChapterModule): Promise<MarkedCode> {
  const calls = /\bclaim\b/.test(module.code) ? findClaimCalls(await parse(module)) : [];
  const insertions: Insertion[] = [];
  const marks = new Map<Node, number>();
  function mark(node: Node, around: (mark: number) => [string, string]): number {
    const known = marks.get(node);
    if (known !== undefined) return known;
    const id = marks.size;
    marks.set(node, id);
    insertions.push(...surround(node, ...around(id)));
    return id;
  }
  const afterValue = (node: Node): number => mark(node, (id) => [`__steps.reach(${id}, (`, "))"]);
  const onEntry = ({ body }: Branch): number =>
    mark(body, (id) => {
      if (body.type === "SwitchCase") return [`__steps.reach(${id});`, ""];
      const isStatement = body.type.endsWith("Statement");
      return isStatement ? [`{__steps.reach(${id});`, "}"] : [`(__steps.reach(${id}), `, ")"];
    });
  const claims = calls.map(({ call, lastArgument, branches }) => ({
    at: startOf(call),
    made: afterValue(lastArgument),
    branches: branches.map((branch) => ({
      decided: afterValue(branch.condition),
      taken: onEntry(branch),
    })),
  }));
  insertions.sort((a, b) => a.index - b.index || a.rank - b.rank);
  return {
    code: insert(module.code, insertions),
    unmark: (at) => unmark(at, insertions),
    unmadeClaims: (reached) =>
      claims
        .filter(({ made }) => !reached.has(made))
        .filter(
          ({ branches }) =>
            !branches.some((it) => reached.has(it.decided) && !reached.has(it.taken)),
        )
        .map(({ at }) => at),
  };
}

async function parse(module: ChapterModule): Promise<Program> {
  try {
    return parseModule(module.code);
  } catch (error) {
    const { line = 1, column = 0 } = (error as { loc?: Position }).loc ?? {};
    throw new ChapterError(
      (await firstSyntaxProblem(module)) ?? {
        at: module.locate({ line, column: column + 1 }),
        message: `Syntax error: ${messageOf(error).replace(/ \(\d+:\d+\)$/, "")}`,
      },
    );
  }
}

function startOf({ loc }: Node): Position {
  return { line: loc?.start.line ?? 1, column: (loc?.start.column ?? 0) + 1 };
}

function surround(whole: Node, before: string, after: string): Insertion[] {
  const node = whole.type === "SwitchCase" ? (whole.consequent[0] as Node) : whole;
  const [start, end] = [Number(node.start), Number(node.end)];
  const size = Number(whole.end) - Number(whole.start);
  const endsAt = { line: node.loc?.end.line ?? 1, column: (node.loc?.end.column ?? 0) + 1 };
  return [
    { ...startOf(node), index: start, text: before, rank: 1 / size },
    { ...endsAt, index: end, text: after, rank: -1 / size },
  ];
}

function insert(code: string, insertions: Insertion[]): string {
  const pieces = insertions.map(
    ({ index, text }, i) => code.slice(insertions[i - 1]?.index ?? 0, index) + text,
  );
  return pieces.join("") + code.slice(insertions.at(-1)?.index ?? 0);
}

function unmark({ line, column }: Position, insertions: Insertion[]): Position {
  let original = column;
  for (const each of insertions) {
    if (each.line !== line || each.column >= original) continue;
    original = Math.max(each.column, original - each.text.length);
  }
  return { line, column: original };
}
