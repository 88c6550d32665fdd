import { escapeHtml } from "./html.ts";
import { threadFor } from "./thread.ts";
import type { Listing } from "./tokenize.ts";

const maxHighlightedLength = 200_000;
const shiki = threadFor<Listing>(new URL("./tokenize.ts", import.meta.url), "tokenize");

/** The HTML inside a `<code>`. A language that Shiki does not know is shown plain. */
export async function highlight(
  code: string,
  language: string,
  maxSeconds: number,
): Promise<string> {
  if (language === "" || code.length > maxHighlightedLength || code.includes("\r")) {
    return escapeHtml(code);
  }
  return shiki.run({ code, language }, maxSeconds);
}
