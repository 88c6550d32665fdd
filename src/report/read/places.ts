import type { MarkdownIt, Token } from "markdown-it";
import type { Place } from "../base/problem.ts";
import { type Chapter, placeIn } from "./chapter.ts";

type Source = Pick<Chapter, "path" | "lines">;

const offsets = new WeakMap<Token, number>();

/** markdown-it knows the lines of blocks only. This notes where each inline token starts. */
export function recordInlineOffsets(markdown: MarkdownIt): void {
  markdown.inline.State = class extends markdown.inline.State {
    override push(type: string, tag: string, nesting: Token["nesting"]): Token {
      const token = super.push(type, tag, nesting);
      offsets.set(token, this.pos);
      return token;
    }
  };
}

/** Every token with its place in the file, in the order of the tokens. */
export function placeTokens(source: Source, tokens: Token[]): Map<Token, Place> {
  const places = placeWith(source, tokens, new Map());
  // The text of a ^[…] footnote has moved to the end. It was written where its mark is.
  const marks = [...places].filter(([{ type, meta }]) => type === "footnote_ref" && !meta?.label);
  if (marks.length === 0) return places;
  return placeWith(source, tokens, new Map(marks.map(([{ meta }, at]) => [meta?.id, at])));
}

function placeWith(source: Source, tokens: Token[], marks: Map<unknown, Place>): Map<Token, Place> {
  const places = new Map<Token, Place>();
  let range: [number, number] = [0, 1];
  // The cells of a table's row share a line; each is looked for after the one before.
  let cursor = 0;
  for (const [index, token] of tokens.entries()) {
    const mark = token.type === "footnote_open" && marks.get(token.meta?.id);
    if (mark) {
      const breaks = tokens[index + 2]?.content.match(/\n/g)?.length ?? 0;
      [range, cursor] = [[mark.line - 1, mark.line + breaks], mark.column];
    }
    if (token.map) [range, cursor] = [token.map, 0];
    const text = source.lines[range[0]] ?? "";
    const column = Math.max(0, token.markup ? text.indexOf(token.markup) : text.search(/\S/)) + 1;
    places.set(token, placeIn(source, { line: range[0] + 1, column }));
    if (token.children) cursor = placeChildren(source, token, range[1], cursor, places);
  }
  return places;
}

function placeChildren(
  source: Source,
  parent: Token,
  endLine: number,
  cursor: number,
  places: Map<Token, Place>,
): number {
  const own = parent.content.split("\n");
  // Counted from the end, because an alert has lost its first line by now.
  const firstLine = endLine - own.length;
  const indentOf = (row: number): number => {
    const text = own[row] ?? "";
    const words = text.trimStart();
    const from = row === 0 ? cursor : 0;
    const found = source.lines[firstLine + row]?.indexOf(words.split("|")[0] ?? "", from) ?? -1;
    return found < 0 ? from : found - (text.length - words.length);
  };
  let [row, rowStart, offset, indent] = [0, 0, 0, indentOf(0)];
  for (const child of parent.children ?? []) {
    offset = Math.max(offset, offsets.get(child) ?? 0);
    while (row < own.length - 1 && offset > rowStart + (own[row]?.length ?? 0)) {
      rowStart += (own[row]?.length ?? 0) + 1;
      indent = indentOf(++row);
    }
    const column = Math.max(0, indent + offset - rowStart) + 1;
    places.set(child, placeIn(source, { line: firstLine + row + 1, column }));
  }
  return indent + parent.content.length;
}
