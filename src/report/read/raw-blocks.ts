import type { StateCore, Token } from "markdown-it";
import { inlineRule, newToken } from "./rules.ts";

/** A comment or an element whose content is not prose. A blank line may have cut it short. */
export const verbatim: string = String.raw`<!--.*?(?:-->|$)|<svg\b[^>]*/>|<(pre|script|style|textarea|svg)(?=[\s>]).*?(?:</\1\s*>|$)`;
const codeOrVerbatim = new RegExp(`\`[^\`\\n]+\`|${verbatim}`, "gis");

const holdsProse = /<(summary|dt|dd|figcaption)\b|`\s*\{(ts|typescript)\}|@(tbl|fig|sec|eq)[-_:]/i;

const attribute = /\s+([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+)))?/g;
const headingOrVerbatim = new RegExp(
  String.raw`${codeOrVerbatim.source}|<(?<tag>h[1-6])(?<attributes>(?:${attribute.source})*)\s*>(?<text>.*?)</\k<tag>\s*>`,
  "gis",
);

// An inline rule cannot see its block, only the list of children that it fills.
const ofRawBlocks = new WeakSet<Token[]>();

export function isRaw({ type, children }: Token): boolean {
  return type === "html_block" || (children !== null && ofRawBlocks.has(children));
}

/** A raw block without its verbatim spans. The lines keep their numbers. */
export function withoutVerbatim(html: string): string {
  return html.replace(codeOrVerbatim, (span) =>
    span.startsWith("`") ? span : span.replace(/[^\n]+/g, ""),
  );
}

/**
 * CommonMark reads nothing in a raw block until a blank line. That would leave the inline values
 * and the emphasis of a `<summary>` or a `<dd>` as they were typed, and an `<h2>` with no id and no
 * line in the contents.
 */
export function readRawBlocks(state: StateCore): void {
  state.tokens = state.tokens.flatMap((token) =>
    token.type === "html_block" ? splitAtHeadings(token, state) : token,
  );
}

function splitAtHeadings(block: Token, state: StateCore): Token[] {
  const isProse = holdsProse.test(withoutVerbatim(block.content));
  const html = isProse ? block.content.trimEnd() : block.content;
  const parts: Token[] = [];
  let [copied, line] = [0, block.map?.[0] ?? 0];
  const add = (type: string, fields: Partial<Token>): Token => {
    const end = line + (fields.content ?? "").split("\n").length;
    const part = newToken(state, type, { ...fields, map: [line, end], block: true });
    parts.push(part);
    return part;
  };
  const copyUpTo = (end: number): void => {
    const content = html.slice(copied, end);
    if (content.trim() !== "") {
      const { children } = add(isProse ? "inline" : "html_block", { content });
      if (children) ofRawBlocks.add(children);
    }
    line += content.split("\n").length - 1;
  };
  for (const { 0: whole, index, groups } of html.matchAll(headingOrVerbatim)) {
    const { tag, attributes = "", text } = groups ?? {};
    // A heading with a script or a request stays raw HTML, and is refused as that.
    if (!tag || /\son[a-z]+\s*=|url\(/i.test(attributes)) continue;
    copyUpTo(index);
    const open = add("heading_open", { tag: tag.toLowerCase(), markup: `<${tag}` });
    for (const [, name = "", ...value] of attributes.matchAll(attribute)) {
      open.attrSet(name.toLowerCase(), state.md.utils.unescapeAll(value.join("")));
    }
    add("inline", { content: text });
    add("heading_close", { tag: tag.toLowerCase() });
    line += whole.split("\n").length - 1;
    copied = index + whole.length;
  }
  copyUpTo(html.length);
  return parts;
}

/** A style sheet is never prose, even inside a paragraph. */
export const readVerbatim = inlineRule(new RegExp(verbatim, "isy"), ([span], { tokens }) =>
  ofRawBlocks.has(tokens) || /^<style.*<\/style/is.test(span) ? ["html_inline", span] : undefined,
);
