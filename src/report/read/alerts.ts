import type { StateCore } from "markdown-it";
import { newToken } from "./rules.ts";

const tones: Record<string, string> = {
  Note: "blue",
  Tip: "green",
  Important: "purple",
  Warning: "orange",
  Caution: "vermillion",
};

/** GitHub's alerts: a quotation that starts with a marker such as `[!NOTE]`, and perhaps a title. */
export function readAlerts(state: StateCore): void {
  state.tokens = state.tokens.flatMap((token, index, tokens) => {
    const text = token.type === "blockquote_open" ? tokens[index + 2] : undefined;
    const [marker = "", word = "", title = ""] =
      /^\\?\[!(\w+)\](.*)\s*/.exec(text?.content ?? "") ?? [];
    const kind = Object.keys(tones).find((each) => each.toLowerCase() === word.toLowerCase());
    if (!kind || text?.type !== "inline") return token;
    text.content = text.content.slice(marker.length);
    token.attrs = Object.entries({
      class: `markdown-alert markdown-alert-${kind.toLowerCase()}`,
      role: "note",
      style: `--tone:var(--${tones[kind]})`,
    });
    const [line = 0] = text.map ?? [];
    return [
      token,
      newToken(state, "paragraph_open", { tag: "p", attrs: [["class", "markdown-alert-title"]] }),
      newToken(state, "inline", { content: title.trim() || kind, map: [line, line + 1] }),
      newToken(state, "paragraph_close", { tag: "p" }),
    ];
  });
}
