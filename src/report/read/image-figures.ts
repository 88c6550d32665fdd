import type { StateCore, Token } from "markdown-it";
import { inlineRule, mistake, newToken } from "./rules.ts";

const figure = /^!\[(.*)\](\(.*\)|\[[^\]]+\])\s*\{#(fig-[\p{L}\p{N}_-]+)\}$/su;

/** `![Caption](photo.png){#fig-name}`, alone in its paragraph, is a numbered figure. */
export function readImageFigures(state: StateCore): void {
  state.tokens = state.tokens.flatMap((token, index, tokens) => {
    const [open, close] = [tokens[index - 1], tokens[index + 1]];
    const match = open?.type === "paragraph_open" && figure.exec(token.content);
    if (!match || !close || match[1]?.includes("![")) return token;
    const [, caption, address, label = ""] = match;
    Object.assign(open, { type: "figure_open", tag: "figure", hidden: false });
    Object.assign(close, { type: "figure_close", tag: "figure", hidden: false });
    open.attrSet("class", "image");
    open.attrSet("id", label);
    const words = newToken(state, "inline", { content: caption, map: token.map });
    token.content = `![]${address}`;
    token.meta = { caption: words };
    return [
      token,
      newToken(state, "figcaption_open", { tag: "figcaption" }),
      newToken(state, "figure_number", { content: label }),
      words,
      newToken(state, "figcaption_close", { tag: "figcaption" }),
    ];
  });
}

/** A figure's caption is its image's description too. */
export function describeFigures({ tokens }: StateCore): void {
  for (const { meta, children } of tokens) {
    const [image] = children ?? [];
    if (image && meta?.caption) image.children = (meta.caption as Token).children;
  }
}

export const markStrayLabel = inlineRule(/\{#((?:fig|tbl|sec|eq)-)?/y, ([, prefix], state) => {
  const followsImage = state.tokens.at(-1)?.type === "image" && state.pending.trim() === "";
  const message =
    "This label would be shown as text. Write ![Caption](photo.png){#fig-name} as a paragraph of " +
    'its own, {#name} at the end of a heading, \\label{name} in a formula, or "label" in table().';
  return prefix || followsImage ? [mistake, message] : undefined;
});
