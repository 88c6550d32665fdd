import type { Token } from "markdown-it";
import { fail, type Place } from "../base/problem.ts";
import { type Chapter, placeIn, type Snippet } from "./chapter.ts";
import { verbatim } from "./raw-blocks.ts";

type Source = Pick<Chapter, "path" | "lines" | "places">;

const prefix = String.raw`\s*\{(?:ts|typescript)\}\s*`;
/** The pattern of an inline value with its backticks. */
export const inlineValue: string = String.raw`\x60${prefix}[^\s\x60][^\x60]*\x60`;

const valueParts = new RegExp(String.raw`^(${prefix})(\S.*)$`, "is");
// Only the group is a value. The rest is what may quote one: an escape, code or a comment.
const valueOrQuoted = new RegExp(
  String.raw`${verbatim}|\\.|(?<value>\x60${prefix}[^\s\x60][^\x60\n]*(?:\n?[^\x60\n]*\x60)?)|(?<ticks>\x60+)(?!\x60)(?:(?!\n\n).)*?(?<!\x60)\k<ticks>(?!\x60)`,
  "gis",
);

/** The inline values in a code span or a formula. */
export function valueSnippets(source: Source, token: Token, at: Place): Snippet[] {
  if (token.type === "math") {
    let from = { row: at.line - 1, column: at.column - 1 };
    return Array.from(token.content.matchAll(new RegExp(inlineValue, "gi")), ([span]) => {
      from = find(source.lines, span.split("\n")[0] ?? "", from);
      const place = placeIn(source, { line: from.row + 1, column: ++from.column });
      return valueSnippet(token, span.slice(1, -1).replaceAll("\n", " "), place) ?? [];
    }).flat();
  }
  const snippet = valueSnippet(token, token.content, at);
  if (snippet) token.type = "value";
  else if (/^\{\s*(tsx|js|ts)\s*\}\s+[\w([]/i.test(token.content)) {
    fail(
      at,
      'This would not be evaluated. Did you mean "{ts}"? Double backticks show it as it is.',
    );
  }
  return snippet ? [snippet] : [];
}

type Cursor = { row: number; column: number };

function find(lines: string[], text: string, from: Cursor): Cursor {
  for (let { row, column } = from; row < lines.length; row++, column = 0) {
    const found = lines[row]?.indexOf(text, column) ?? -1;
    if (found >= 0) return { row, column: found };
  }
  return from;
}

function valueSnippet(token: Token, content: string, at: Place): Snippet | undefined {
  const [, before, code] = valueParts.exec(content) ?? [];
  if (before === undefined || code === undefined) return undefined;
  const lineStarts = [{ line: at.line, column: at.column + 1 + before.length }];
  return { kind: "value", token, at, code: code.trim(), lineStarts };
}

/** Fails if the text has more inline values than will run, for whatever reason. */
export function refuseUnrunValues(source: Source, snippets: Snippet[]): void {
  const prose = [...source.lines];
  for (const { type, map } of source.places.keys()) {
    if (type === "fence" && map) prose.fill("", ...map);
  }
  const text = prose.join("\n");
  const written = [...text.matchAll(valueOrQuoted)].filter(({ groups }) => groups?.value);
  const run = snippets.filter(({ kind }) => kind === "value").map(({ at }) => at.line);
  if (written.length <= run.length) return;
  let [line, lineStart] = [1, 0];
  for (const { index } of written) {
    while (index > lineStart + (prose[line - 1]?.length ?? 0)) {
      lineStart += (prose[line++ - 1]?.length ?? 0) + 1;
    }
    if (run.shift() === line) continue;
    fail(
      placeIn(source, { line, column: index - lineStart + 1 }),
      "This value would not be evaluated. A value needs both backticks, and cannot be used in front " +
        "matter, indented code, a tag, a link's address or title, or an image's description (but a " +
        "figure's caption may have one). In a table, write | as \\|. Double backticks show a value as it is.",
    );
  }
}
