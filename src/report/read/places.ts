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
  const places = new Map<Token, Place>();
  let range: [number, number] = [0, 1];
  // The cells of a table's row share a line; each is looked for after the one before.
  let cursor = 0;
  for (const token of tokens) {
    if (token.type === "footnote_open") [range, cursor] = [[-1, -1], 0];
    if (token.map) [range, cursor] = [token.map, 0];
    if (token.type === "inline" && range[0] < 0) range = findInlineFootnote(source, token);
    const text = source.lines[range[0]] ?? "";
    const column = Math.max(0, token.markup ? text.indexOf(token.markup) : text.search(/\S/)) + 1;
    places.set(token, placeIn(source, { line: Math.max(range[0], 0) + 1, column }));
    if (token.children) cursor = placeChildren(source, token, range[1], cursor, places);
  }
  return places;
}

function findInlineFootnote({ lines }: Source, token: Token): [number, number] {
  const own = token.content.split("\n");
  const first = Math.max(
    0,
    lines.findIndex((line) => line.includes(`^[${own[0]}`)),
  );
  return [first, first + own.length];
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
    const found = source.lines[firstLine + row]?.indexOf(words.split("|")[0] ?? "", cursor) ?? -1;
    return found < 0 ? cursor : found - (text.length - words.length);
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
