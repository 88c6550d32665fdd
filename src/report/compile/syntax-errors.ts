import { dirname, resolve } from "node:path";
import type { BuildFailure } from "esbuild";
import { didYouMeanFile } from "../../notebook/read-file.ts";
import { ChapterError, fail, type Problem } from "../base/problem.ts";
import { type Chapter, placeIn, type Snippet } from "../read/chapter.ts";
import type { ChapterModule } from "./chapter-module.ts";
import { esbuild, isBuildFailure, placeOfMessage } from "./esbuild.ts";

export function explainBuildFailure(module: ChapterModule, failure: BuildFailure): ChapterError {
  const problems = failure.errors.map(({ id, text, location }): Problem => {
    if (!location) return { at: { path: module.chapter.path }, message: text };
    const at = placeOfMessage(location);
    const message = /^unsupported-(dynamic-import|require-call)$/.test(id)
      ? "A computed name cannot be imported. Write it as a string, or read data with file()."
      : text + importHint(text, at.path);
    return { at: at.path === module.path ? module.locate(at) : at, message };
  });
  return new ChapterError(problems);
}

/** In the whole module, an unclosed bracket is reported some cells later. So each cell is parsed alone. */
export async function parseEachSnippet({ chapter }: ChapterModule): Promise<void> {
  for (const snippet of chapter.snippets) await parseSnippet(chapter, snippet);
}

async function parseSnippet(chapter: Chapter, snippet: Snippet): Promise<void> {
  const code = snippet.kind === "value" ? `(\n${snippet.code}\n)` : `\n${snippet.code}`;
  try {
    await esbuild.transform(code, { loader: "ts", logLevel: "silent" });
  } catch (error) {
    const first = isBuildFailure(error) ? error.errors[0] : undefined;
    if (!first?.location) throw error;
    // An export may name what an earlier cell declared.
    if (first.text.endsWith("is not declared in this file")) return;
    const { line, column } = placeOfMessage(first.location);
    const row = snippet.code
      .split(/(?<=[\n\u2028\u2029])/, line - 2)
      .filter((text) => text.endsWith("\n"));
    const start = snippet.kind === "value" && line > 2 ? undefined : snippet.lineStarts[row.length];
    const at = start ? { line: start.line, column: start.column + column - 1 } : snippet.at;
    const message = `Syntax error: ${first.text.replace("end of file", "end of the cell")}`;
    fail(placeIn(chapter, at), message);
  }
}

function importHint(message: string, importer: string): string {
  const [, wanted] = /^Could not resolve "(\..*)"$/.exec(message) ?? [];
  if (wanted === undefined) return "";
  return `.${didYouMeanFile(resolve(dirname(importer), wanted))}`;
}
