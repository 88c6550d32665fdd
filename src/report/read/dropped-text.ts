import type { StateCore } from "markdown-it";
import { addMistake, inlineRule, mistake } from "./rules.ts";

const comments = /<!--.*?-->/g;

/** Markdown passes `<?xml …?>` and `<!doctype html>` on as HTML, and a browser shows neither. */
export const markDeclaration = inlineRule(/<\?.*?\?>|<![a-z][^>]*>/isy, () => [
  mistake,
  "This would not be shown. To show it as text, put it in backticks.",
]);

/** Inside a paragraph, a blank line or a table's bar cuts a comment, and both halves become text. */
export const markBrokenComment = inlineRule(/<!--/y, () => [
  mistake,
  "This comment would be published, because it does not end in its paragraph or cell. " +
    "Start it on a line of its own. To show it as text, put it in backticks.",
]);

/** Markdown has no syntax errors: it drops or misplaces what it cannot read. This reports such text. */
export function markDroppedText(state: StateCore): void {
  const lines = state.src.split("\n");
  markDeepBlock(state);
  markLongRow(state, lines);
  markRedefinedLink(state, lines);
}

/** The parser skips what is 100 levels deep. A list and its item are a level each. */
function markDeepBlock(state: StateCore): void {
  const deep = state.tokens.find(
    ({ type, level }) =>
      level >= 99 && /^(list_item|blockquote|footnote_reference)_open$/.test(type),
  );
  const message = "This line would be left out. Lists and quotations nest 49 deep at most.";
  if (deep?.map) addMistake(state, deep.map[0], message);
}

function markLongRow(state: StateCore, lines: string[]): void {
  let columns = 0;
  for (const { type, map } of state.tokens) {
    if (type === "table_open") columns = 0;
    if (type === "th_open") columns++;
    if (type !== "tr_open" || columns === 0 || !map) continue;
    const cells = (lines[map[0]] ?? "").replace(/^[\s>]*\|?/, "").split(/(?<!\\)\|/);
    if (cells.slice(columns).join("").replace(comments, "").trim() === "") continue;
    const message =
      `This row has more cells than the ${columns} of its table's heading, so its end would be ` +
      "left out. In a cell, write | as \\|, also in code and in a formula.";
    addMistake(state, map[0], message);
  }
}

/** The first definition wins, so the links that were meant for the second would lead elsewhere. */
function markRedefinedLink(state: StateCore, lines: string[]): void {
  const addresses = new Map<unknown, string | undefined>();
  for (const { type, map, meta } of state.tokens) {
    if (type !== "reference_definition" || !map) continue;
    const address = /\]:\s*(\S+)/.exec(lines.slice(...map).join("\n"))?.[1];
    // People write comments as `[//]: # (text)`.
    if (address === "#" || address === "<>") continue;
    if ((addresses.get(meta?.label) ?? address) !== address) {
      const message =
        "This link's name is defined above, with another address. Give it a new name.";
      addMistake(state, map[0], message);
    }
    addresses.set(meta?.label, address);
  }
}
