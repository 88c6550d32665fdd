import type { MarkdownIt, StateCore, StateInline, Token } from "markdown-it";
import { didYouMean } from "../../common/wording.ts";
import { addMistake, inlineRule, mistake } from "./rules.ts";

/** The footnote plugin drops an unused or repeated note, cells and all, and ignores a wrong label. */
export function checkFootnoteLabels(markdown: MarkdownIt): void {
  markdown.inline.ruler.after("footnote_ref", "undefined-footnote", markUndefined);
  markdown.core.ruler.before("footnote_tail", "dropped-footnotes", markDropped);
  markdown.core.ruler.after("footnote_tail", "nested-footnotes", markNested);
}

/** The plugin's record of the notes: `:label` maps to a number, which is negative until it is used. */
function notesOf({ env }: StateCore | StateInline): Record<string, number> {
  return (env.footnotes as { refs?: Record<string, number> } | undefined)?.refs ?? {};
}

const markUndefined = inlineRule(/\[\^([^\s\]]+)\]/y, ([, label = ""], state) => {
  if (isInCode(state.tokens)) return undefined;
  const hint = didYouMean(
    label,
    Object.keys(notesOf(state)).map((key) => key.slice(1)),
  );
  return [
    mistake,
    `There is no footnote "${label}".${hint} To show it as text, put it in backticks.`,
  ];
});

function isInCode(before: Token[]): boolean {
  const last = before.findLast(
    ({ type, content }) => type === "html_inline" && /^<\/?(code|kbd|samp)\b/i.test(content),
  );
  return last !== undefined && !last.content.startsWith("</");
}

/** The plugin gives an inline `^[…]` note the wrong number if it refers to another note. */
function markNested({ tokens }: StateCore): void {
  for (const [index, { type, meta }] of tokens.entries()) {
    if (type !== "footnote_open" || meta?.label !== undefined) continue;
    const inner = tokens[index + 2]?.children?.find((each) => each.type === "footnote_ref");
    const content = "A ^[…] footnote cannot hold another. Give the outer one a [^label].";
    if (inner) Object.assign(inner, { type: mistake, content });
  }
}

function markDropped(state: StateCore): void {
  const seen = new Set<string>();
  let depth = 0;
  for (const [index, { type, meta }] of state.tokens.entries()) {
    if (type === "footnote_reference_close") depth--;
    if (type !== "footnote_reference_open") continue;
    const label = String(meta?.label);
    const isRepeat = seen.has(label);
    seen.add(label);
    const isNested = depth++ > 0;
    let fault = `is never used. Refer to it with [^${label}], or remove it.`;
    if (isRepeat) fault = "is defined twice.";
    else if (isNested) fault = "is defined inside another one. Do not indent it.";
    else if (notesOf(state)[`:${label}`] !== -1) continue;
    // A definition has no line of its own; it is at or above its first block.
    const [first = Infinity] = state.tokens.slice(index).find(({ map }) => map)?.map ?? [];
    const lines = state.src.split("\n").slice(0, first + 1);
    const line = lines.findLastIndex((text) => text.includes(`[^${label}]:`));
    // Last, so that a misspelt mention is reported first, with its hint.
    addMistake(state, line, `The footnote "${label}" ${fault}`);
  }
}
