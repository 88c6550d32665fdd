import { createContext, runInContext } from "node:vm";
import { languages, type Token, type TokenStream, tokenizeText } from "prism-code-editor/prism";
// All of them, because one grammar may change another, and the page must not depend on their order.
import "prism-code-editor/prism/languages";
import { escapeHtml } from "../draft/html.ts";

/** Longer code, or code with a longer line, is shown plain. */
const [maxLength, maxLineLength] = [200_000, 1000];
/** Prism's patterns can take very long, as on thousands of quotes that are never closed. */
const maxSeconds = 10;
const timed = createContext();

/** Prism's kinds of token, by their one-letter class in code.css. */
const classes: Record<string, RegExp> = {
  "": /^(interpolation|parameter)$/,
  c: /^comment$/,
  k: /^keyword$/,
  s: /^(string|char|regex|attr-value|inserted)$/,
  n: /^(number|boolean|deleted)$/,
  f: /^(function|tag|property)$/,
};

/** The HTML inside a `<code>`. Each of its lines is complete by itself. An unknown language is shown plain. */
export function highlight(code: string, language: string): string {
  const grammar = Object.hasOwn(languages, language) && languages[language];
  const isLong =
    code.length > maxLength || code.split("\n").some((it) => it.length > maxLineLength);
  if (!grammar || isLong) return escapeHtml(code);
  timed.work = () => toHtml(tokenizeText(code, grammar), "");
  try {
    const html = runInContext("work()", timed, { timeout: maxSeconds * 1000 });
    // In a regular expression, Prism may cut an emoji in two.
    return /\p{Cs}/u.test(html) ? escapeHtml(code) : html;
  } catch {
    throw new Error(
      `This code could not be coloured in ${maxSeconds} s. Split it, or show it as "text".`,
    );
  }
}

function toHtml(content: TokenStream | string, name: string): string {
  if (typeof content !== "string") {
    const ofPart = (part: Token | string): string =>
      typeof part === "string" ? toHtml(part, name) : toHtml(part.content, classOf(part) ?? name);
    return content.map(ofPart).join("");
  }
  const html = escapeHtml(content);
  return name ? html.replace(/[^\n]+/g, `<span class="${name}">$&</span>`) : html;
}

function classOf({ type, alias }: Token): string | undefined {
  return Object.keys(classes).find((name) =>
    [type, alias].some((it) => classes[name]?.test(`${it}`)),
  );
}
