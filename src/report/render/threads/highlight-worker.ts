import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import {
  codeToTokensBase,
  createShikiPrimitiveAsync,
  type ThemeRegistrationRaw,
} from "@shikijs/primitive";
import { createOnigurumaEngine } from "shiki/engine/oniguruma";
import { bundledLanguages } from "shiki/langs";
import { escapeHtml } from "../draft/html.ts";
import { serve } from "./thread.ts";

/** The scopes of each one-letter class of code.css. The theme's "colours" only name the class. */
const classes: [className: string, scopes: string[]][] = [
  ["", ["keyword.operator", "meta.template.expression", "string.unquoted"]],
  ["c", ["comment", "punctuation.definition.comment"]],
  ["k", ["keyword", "storage", "keyword.operator.new", "keyword.operator.expression"]],
  ["s", ["string", "markup.inserted"]],
  ["n", ["constant.numeric", "constant.language", "markup.deleted"]],
  ["f", ["entity.name.function", "entity.name.tag", "support.type.property-name"]],
];
const colourOf = (index: number): string => `#00000${index}`;
const classByColour = new Map(classes.map(([name], index) => [colourOf(index), name]));
const theme: ThemeRegistrationRaw = {
  name: "classes",
  settings: [
    { settings: { foreground: colourOf(0) } },
    ...classes.map(([, scope], index) => ({ scope, settings: { foreground: colourOf(index) } })),
  ],
};

const wasmPath = createRequire(import.meta.url).resolve("shiki/onig.wasm");
const engine = createShikiPrimitiveAsync({
  themes: [theme],
  engine: createOnigurumaEngine(readFileSync(wasmPath)),
});

export interface Listing {
  code: string;
  language: string;
}

serve(tokenize);

async function tokenize({ code, language }: Listing): Promise<string> {
  if (!Object.hasOwn(bundledLanguages, language)) return escapeHtml(code);
  const shiki = await engine;
  if (!shiki.getLoadedLanguages().includes(language)) {
    await shiki.loadLanguage(bundledLanguages[language as keyof typeof bundledLanguages]);
  }
  const lines = codeToTokensBase(shiki, code, {
    lang: language,
    theme: "classes",
    // By default Shiki gives up on a line after a while, and the page would depend on the clock.
    tokenizeTimeLimit: 0,
    tokenizeMaxLineLength: 1000,
  });
  const span = ({ content, color = "" }: { content: string; color?: string }): string => {
    const name = classByColour.get(color);
    return name ? `<span class="${name}">${escapeHtml(content)}</span>` : escapeHtml(content);
  };
  return lines.map((tokens) => tokens.map(span).join("")).join("\n");
}
