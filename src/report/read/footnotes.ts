// Runs around the footnote plugin, which drops an unused or repeated note and ignores a wrong label.
import type { StateCore, StateInline, Token } from "markdown-it";
import { didYouMean } from "../../common/wording.ts";
import { addMistake, inlineRule, mistake } from "./rules.ts";

/** The plugin appends each note with `concat`, which would copy all of the chapter's tokens each time. */
class GrowingList extends Array<Token> {
  override concat(more: Token[]): this {
    for (const token of more) this.push(token);
    return this;
  }
}

export function beforeNotes(state: StateCore): void {
  markDropped(state);
  state.tokens = GrowingList.from(state.tokens);
}

export function afterNotes(state: StateCore): void {
  state.tokens = Array.from(state.tokens);
  markNested(state);
}

/** The plugin's record of the notes: `:label` maps to a number, which is negative until it is used. */
function notesOf({ env }: StateCore | StateInline): Record<string, number> {
  return (env.footnotes as { refs?: Record<string, number> } | undefined)?.refs ?? {};
}

export const markUndefinedNote = inlineRule(/\[\^([^\s\]]+)\]/y, ([, label = ""], state) => {
  if (isInCode(state.tokens)) return undefined;
  const labels = Object.keys(notesOf(state)).map((key) => key.slice(1));
  const fault = `There is no footnote "${label}".${didYouMean(label, labels)}`;
  return [mistake, `${fault} To show it as text, put it in backticks.`];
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

/** Reports only the first, because finding its line reads the whole chapter. */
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
    return;
  }
}
