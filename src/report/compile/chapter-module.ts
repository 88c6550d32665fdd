import { attempt } from "../../common/errors.ts";
import { type Node, parseModule } from "../../common/syntax-tree.ts";
import type { Place, Position } from "../base/problem.ts";
import { type Chapter, placeIn, type Snippet } from "../read/chapter.ts";

/** A chapter's snippets as one TypeScript module. */
export interface ChapterModule {
  chapter: Chapter;
  /** Beside the chapter, so that its imports resolve from there. No such file is written. */
  path: string;
  code: string;
  /** Maps a position in `code` back to the chapter. */
  locate(at: Position): Place;
}

interface Line {
  text: string;
  origin: Position;
  /** True for a line that we added. Every column in it maps to `origin` itself. */
  generated: boolean;
}

// The runner puts a `SnippetHooks` in this global.
const preamble =
  "export {}; declare const __snippets: { enter(index: number, throws?: string): void; " +
  "value(value: unknown): void; threwNothing(): void; caught(error: unknown): void; end(count: number): void };";

export function chapterModule(chapter: Chapter): ChapterModule {
  const lines = [glue(preamble, { line: 1, column: 1 }), ...chapter.snippets.flatMap(snippetLines)];
  const { length } = chapter.snippets;
  lines.push(
    glue(`;__snippets.end(${length});`, chapter.snippets.at(-1)?.at ?? { line: 1, column: 1 }),
  );
  // Compilers end a line at U+2028 and U+2029 too; Markdown does not.
  const origins = lines.flatMap(({ text, origin, generated }) =>
    [0, ...Array.from(text.matchAll(/[\u2028\u2029]/g), (match) => match.index + 1)].map(
      (offset) => ({ line: origin.line, column: origin.column + offset, generated }),
    ),
  );
  return {
    chapter,
    path: `${chapter.path}.mts`,
    code: lines.map(({ text }) => text).join("\n"),
    locate({ line, column }) {
      const origin = origins[Math.min(line, origins.length) - 1];
      if (!origin || origin.generated) return placeIn(chapter, origin ?? { line: 1, column: 1 });
      return placeIn(chapter, {
        line: origin.line,
        column: Math.max(1, origin.column + column - 1),
      });
    },
  };
}

function snippetLines(snippet: Snippet, index: number): Line[] {
  const { at, code, throws } = snippet;
  // For each variable, the type checker looks at every earlier call statement, which is slow in a
  // long chapter. It skips a call that has `void` before it.
  const enter = `;void __snippets.enter(${index});`;
  if (snippet.kind === "value") {
    return [
      glue(`${enter} void __snippets.value((`, at),
      ...written(snippet, code),
      glue("));", at),
    ];
  }
  if (throws === undefined) return [glue(enter, at), ...written(snippet, code)];
  // An import is not allowed in a try block.
  const { imports, rest } = separateImports(code);
  return [
    glue(`;void __snippets.enter(${index}, ${JSON.stringify(throws)});`, at),
    ...written(snippet, imports),
    // The inner block ends first, so that a `using` in the cell may throw too.
    glue(";try { {", at),
    ...written(snippet, rest),
    glue("} __snippets.threwNothing(); } catch (error) { __snippets.caught(error); }", at),
  ];
}

function written(snippet: Snippet, code: string): Line[] {
  return code.split("\n").map((text, row) => ({
    text,
    origin: snippet.lineStarts[row] ?? snippet.at,
    generated: false,
  }));
}

function glue(text: string, origin: Position): Line {
  return { text, origin, generated: true };
}

/** A cell's imports and its other code, each with the rest blanked so that no column moves. */
function separateImports(code: string): { imports: string; rest: string } {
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

export function importsOf(code: string): Node[] {
  // The compilers will report a syntax error, with its place.
  const statements = attempt(() => parseModule(code).body) ?? [];
  return statements.filter(({ type }) => type === "ImportDeclaration");
}
