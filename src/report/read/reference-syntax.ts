import { inlineRule } from "./rules.ts";

// Misspelt prefixes match too, so that they give an error and do not stay text. The lookbehind
// excludes e-mail addresses and URLs, but allows languages that are written without spaces.
const reference =
  /(?=@)(?<![\p{sc=Latin}\d]|:\/\/\S*|\.[a-z]+\/)@((?:(?:tbl|tlb|tab|table|fig|fgi|figure|sec|eq)[-:]|(?:tbl|fig)_)[\p{L}\p{N}_-]*[\p{L}\p{N}])/iuy;

/** `@tbl-name`, `@fig-name`, `@sec-name` and `@eq-name`. */
export const readReference = inlineRule(reference, ([, label = ""], { linkLevel }) =>
  linkLevel > 0 ? undefined : ["reference", label],
);

/** As in LaTeX, a reference to an equation needs no dollars. */
export const readBareReference = inlineRule(/\\(?:eq)?ref\{[^{}\n]*\}/y, ([tex]) => ["math", tex]);
