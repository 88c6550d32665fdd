import type { StateCore } from "markdown-it";
import { newToken } from "./rules.ts";

/** The alerts plugin would copy a title into the page unparsed. This makes it a normal paragraph. */
export function addAlertTitles(state: StateCore): void {
  state.tokens = state.tokens.flatMap((token, index, tokens) => {
    if (token.type !== "alert_open") return token;
    while (tokens[index] && tokens[index]?.type !== "inline") index++;
    const [line = 0] = tokens[index]?.map ?? [];
    return [
      token,
      newToken(state, "paragraph_open", { tag: "p", attrs: [["class", "markdown-alert-title"]] }),
      newToken(state, "inline", { content: String(token.meta?.title), map: [line, line + 1] }),
      newToken(state, "paragraph_close", { tag: "p" }),
    ];
  });
}
