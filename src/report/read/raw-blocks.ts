import type { MarkdownIt, StateCore, Token } from "markdown-it";
import { inlineRule } from "./rules.ts";

/** A comment or an element whose content is not prose. A blank line may have cut it short. */
export const verbatim: string = String.raw`<!--.*?(?:-->|$)|<svg\b[^>]*/>|<(pre|script|style|textarea|svg)(?=[\s>]).*?(?:</\1\s*>|$)`;
const verbatimHere = new RegExp(verbatim, "isy");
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
export function markdownInRawBlocks(markdown: MarkdownIt): void {
  markdown.core.ruler.before("inline", "markdown-in-raw-blocks", (state: StateCore): void => {
    for (const token of state.tokens) {
      if (token.type !== "html_block" || !holdsProse.test(withoutVerbatim(token.content))) continue;
      token.type = "inline";
      token.info = "raw";
      token.content = token.content.trimEnd();
      token.children = [];
    }
  });
  // An inline rule cannot see its block, only the list of children that it fills.
  const ofRawBlocks = new WeakSet<Token[]>();
  markdown.core.ruler.before("inline", "note-raw-blocks", ({ tokens }: StateCore): void => {
    for (const { info, children } of tokens)
      if (info === "raw" && children) ofRawBlocks.add(children);
  });

  const readVerbatim = inlineRule(verbatimHere, ([span], { tokens }) =>
    ofRawBlocks.has(tokens) ? ["html_inline", span] : undefined,
  );
  markdown.inline.ruler.before("autolink", "verbatim", readVerbatim);
}
