import type { MarkdownIt, StateInline } from "markdown-it";

// Misspelt prefixes match too, so that they give an error and do not stay text. The lookbehind
// excludes e-mail addresses and URLs, but allows languages that are written without spaces.
const reference =
  /(?<![\p{sc=Latin}\d]|:\/\/\S*|\.[a-z]+\/)@((?:(?:tbl|tlb|tab|table|fig|fgi|figure|sec|eq)[-:]|(?:tbl|fig)_)[\p{L}\p{N}_-]*[\p{L}\p{N}])/iuy;

/** `@tbl-name`, `@fig-name`, `@sec-name` and `@eq-name`. */
export function referenceSyntax(markdown: MarkdownIt): void {
  markdown.inline.ruler.push("reference", (state: StateInline, silent: boolean): boolean => {
    if (state.src[state.pos] !== "@" || state.linkLevel > 0) return false;
    reference.lastIndex = state.pos;
    const match = reference.exec(state.src);
    if (!match || reference.lastIndex > state.posMax) return false;
    if (!silent) state.push("reference", "a", 0).content = match[1] ?? "";
    state.pos += match[0].length;
    return true;
  });
}
