import type { StateCore, Token } from "markdown-it";
import { verbatim } from "./raw-blocks.ts";
import { newToken } from "./rules.ts";

const attribute = /\s+([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+)))?/g;
const headingOrVerbatim = new RegExp(
  String.raw`${verbatim}|\x60[^\x60\n]+\x60|<(?<tag>h[1-6])(?<attributes>(?:${attribute.source})*)\s*>(?<text>.*?)</\k<tag>\s*>`,
  "gis",
);

/** Makes `<h2>` a heading like any other, with an id and a line in the contents. */
export function readRawHeadings(state: StateCore): void {
  state.tokens = state.tokens.flatMap((token) =>
    token.type === "html_block" || token.info === "raw" ? splitAtHeadings(token, state) : token,
  );
}

function splitAtHeadings(block: Token, state: StateCore): Token[] {
  const parts: Token[] = [];
  let [copied, line] = [0, block.map?.[0] ?? 0];
  const add = (type: string, fields: Partial<Token>): void => {
    const end = line + (fields.content ?? "").split("\n").length;
    parts.push(newToken(state, type, { ...fields, map: [line, end], block: true }));
  };
  const copyUpTo = (end: number): void => {
    const content = block.content.slice(copied, end);
    if (content.trim() !== "") add(block.type, { content, info: block.info });
    line += content.split("\n").length - 1;
  };
  for (const { 0: whole, index, groups } of block.content.matchAll(headingOrVerbatim)) {
    const { tag, attributes = "", text } = groups ?? {};
    // A heading with a script or a request stays raw HTML, and is refused as that.
    if (!tag || /\son[a-z]+\s*=|url\(/i.test(attributes)) continue;
    copyUpTo(index);
    add("heading_open", { tag: tag.toLowerCase(), markup: `<${tag}` });
    for (const [, name = "", ...value] of attributes.matchAll(attribute)) {
      parts.at(-1)?.attrSet(name.toLowerCase(), state.md.utils.unescapeAll(value.join("")));
    }
    add("inline", { content: text });
    add("heading_close", { tag: tag.toLowerCase() });
    line += whole.split("\n").length - 1;
    copied = index + whole.length;
  }
  if (copied === 0) return [block];
  copyUpTo(block.content.length);
  return parts;
}
