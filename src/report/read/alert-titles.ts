import type { MarkdownIt, StateCore, Token } from "markdown-it";

/**
 * The alerts plugin would copy a title into the page unparsed. This makes it a normal paragraph.
 */
export function alertTitles(markdown: MarkdownIt): void {
  markdown.core.ruler.after("github-alerts", "alert-titles", (state: StateCore): void => {
    state.tokens = state.tokens.flatMap((token, index) =>
      token.type === "alert_open" ? [token, ...titleOf(token, index, state)] : token,
    );
  });
  markdown.renderer.rules.alert_open = (tokens, index) =>
    `<div class="markdown-alert markdown-alert-${tokens[index]?.meta?.type}">`;
}

function titleOf(alert: Token, index: number, state: StateCore): Token[] {
  while (state.tokens[index] && state.tokens[index]?.type !== "inline") index++;
  const [line = 0] = state.tokens[index]?.map ?? [];
  const open = new state.Token("paragraph_open", "p", 1);
  open.attrSet("class", "markdown-alert-title");
  const inline = new state.Token("inline", "", 0);
  inline.content = String(alert.meta?.title);
  inline.map = [line, line + 1];
  inline.children = [];
  return [open, inline, new state.Token("paragraph_close", "p", -1)];
}
