import { escapeHtml } from "../draft/html.ts";
import type { Listing } from "./highlight-worker.ts";
import { threadFor } from "./thread.ts";

const maxHighlightedLength = 200_000;
const shiki = threadFor<Listing>("highlight-worker.js");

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
