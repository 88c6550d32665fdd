import { maxChapterMb } from "../../notebook/limits.ts";
import { readText } from "../../notebook/read-file.ts";
import { blame, fail } from "../base/problem.ts";
import type { Chapter, ChapterFile } from "./chapter.ts";
import { readFormulas } from "./formulas.ts";
import { splitFrontMatter } from "./front-matter.ts";
import { findHeadings } from "./headings.ts";
import { markdown } from "./markdown.ts";
import { placeTokens } from "./places.ts";
import { refuseMistakes } from "./rules.ts";
import { findSnippets } from "./snippets.ts";
import { standingOf } from "./standing.ts";

export async function readChapter(file: ChapterFile, before?: Chapter): Promise<Chapter> {
  const { path } = file;
  const text = blame({ path }, () => readText(path, file.name, maxChapterMb));
  if (text.trim() === "") fail({ path }, "This chapter is empty. Write it, or remove the file.");
  const source = text.endsWith("\n") ? text : `${text}\n`;
  const lines = source.split("\n");
  const { frontMatter, body } = await splitFrontMatter({ path, lines });
  const tokens = blame({ path }, () => markdown.parse(body, {}));
  const places = placeTokens({ path, lines }, tokens);
  refuseMistakes(places);
  const code = findSnippets({ path, lines, places });
  const headings = findHeadings(tokens, file.id);
  // After the snippets, which turn a checked `math` fence into a formula.
  const math = await readFormulas(places, code.snippets, before?.definitions ?? []);
  const standing = standingOf(file.name, frontMatter, before?.standing);
  const read = { source, lines, frontMatter, standing, tokens, places, headings };
  return { ...file, ...read, ...code, ...math };
}
