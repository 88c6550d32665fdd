import type { StateCore, Token } from "markdown-it";
import { inlineRule } from "./rules.ts";

/** A comment or an element whose content is not prose. A blank line may have cut it short. */
export const verbatim: string = String.raw`<!--.*?(?:-->|$)|<svg\b[^>]*/>|<(pre|script|style|textarea|svg)(?=[\s>]).*?(?:</\1\s*>|$)`;
const codeOrVerbatim = new RegExp(`\`[^\`\\n]+\`|${verbatim}`, "gis");

const holdsProse = /<(summary|dt|dd|figcaption)\b|`\s*\{(ts|typescript)\}|@(tbl|fig|sec|eq)[-_:]/i;

/** A raw block without its verbatim spans. The lines keep their numbers. */
export function withoutVerbatim(html: string): string {
  return html.replace(codeOrVerbatim, (span) =>
    span.startsWith("`") ? span : span.replace(/[^\n]+/g, ""),
  );
}

/**
 * CommonMark reads nothing in a raw block until a blank line. That would leave the inline values
 * and the emphasis of a `<summary>` or a `<dd>` as they were typed.
 */
export function readRawBlocks({ tokens }: StateCore): void {
  for (const token of tokens) {
    if (token.type !== "html_block" || !holdsProse.test(withoutVerbatim(token.content))) continue;
    Object.assign(token, {
      type: "inline",
      info: "raw",
      content: token.content.trimEnd(),
      children: [],
    });
  }
}

// An inline rule cannot see its block, only the list of children that it fills.
const ofRawBlocks = new WeakSet<Token[]>();

export function noteRawBlocks({ tokens }: StateCore): void {
  for (const { info, children } of tokens)
    if (info === "raw" && children) ofRawBlocks.add(children);
}

export const readVerbatim = inlineRule(new RegExp(verbatim, "isy"), ([span], { tokens }) =>
  ofRawBlocks.has(tokens) ? ["html_inline", span] : undefined,
);
