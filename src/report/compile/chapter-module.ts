import { messageOf } from "../../common/errors.ts";
import { type Node, parseModule } from "../../common/syntax-tree.ts";
import { fail, type Place, type Position } from "../base/problem.ts";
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
  "value(value: unknown): void; threwNothing(): void; caught(error: unknown): void; };";

export function chapterModule(chapter: Chapter): ChapterModule {
  const start = { line: 1, column: 1 };
  const lines = [
    glue(preamble, start),
    ...chapter.snippets.flatMap((each, index) => snippetLines(each, index, chapter)),
  ];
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
      const origin = origins[line - 1] ?? { ...start, generated: true };
      const shift = origin.generated ? 0 : column - 1;
      return placeIn(chapter, { line: origin.line, column: Math.max(1, origin.column + shift) });
    },
  };
}

function snippetLines(snippet: Snippet, index: number, chapter: Chapter): Line[] {
  const { at, code, throws } = snippet;
  const statements = parseSnippet(snippet, chapter);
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
  const { imports, rest } = separateImports(code, statements.filter(isImport));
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
function separateImports(code: string, statements: Node[]): { imports: string; rest: string } {
  const isInside = (index: number): boolean =>
    statements.some(({ start, end }) => index >= Number(start) && index < Number(end));
  return {
    imports: code.replace(/./g, (character, index) => (isInside(index) ? character : " ")),
    // Semicolons keep apart the statements that stood around an import.
    rest: code.replace(/./g, (character, index) => (isInside(index) ? ";" : character)),
  };
}

/** Parses a snippet alone. In the whole module, an open bracket or comment would run on into the next. */
export function parseSnippet({ kind, code, lineStarts, at }: Snippet, chapter: Chapter): Node[] {
  const [opening, closing] = kind === "value" ? ["(", "\n)"] : ["", ""];
  try {
    return parseModule(opening + code + closing).body;
  } catch (error) {
    const before = code.slice(0, Object(error).pos - opening.length);
    const rows = before.split("\n");
    const { line, column } = lineStarts[rows.length - 1] ?? at;
    const [next] = /^(\w+|\S)/u.exec(code.slice(before.length)) ?? [];
    const unexpected = next ? `Unexpected "${next}"` : `Unexpected end of the ${kind}`;
    // Babel's own words name no token, and end with a position in the snippet.
    const message = messageOf(error)
      .replace(/ \(\d+:\d+\)$/, "")
      .replace(/^Unexpected token.*/, () => unexpected);
    fail(
      placeIn(chapter, { line, column: column + (rows.at(-1)?.length ?? 0) }),
      `Syntax error: ${message}`,
    );
  }
}

export function isImport({ type }: Node): boolean {
  return type === "ImportDeclaration";
}
