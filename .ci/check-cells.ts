// Biome reads no Markdown, so this hands it the chapters' cells as files. --write formats them.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import { temporaryFolder } from "../src/common/processes/janitor.ts";
import type { Chapter, Snippet } from "../src/report/read/chapter.ts";
import { listChapters } from "../src/report/read/list-chapters.ts";
import { readChapter } from "../src/report/read/read-chapter.ts";

/** The page's text column holds 74 characters of code. Biome cannot break a string or a comment. */
const maxWidth = 74;
const settings = {
  formatter: { indentStyle: "space", lineWidth: 72 },
  assist: { enabled: false },
};

const isWriting = process.argv.includes("--write");
const [chaptersDir = "chapters"] = process.argv.slice(2).filter((word) => word !== "--write");
const folder = temporaryFolder();
const scratch = (name: string): string => join(folder.path, name);
const cellsOf = ({ snippets }: Chapter): Snippet[] =>
  snippets.filter(({ kind }) => kind === "cell");
const fileOf = ({ name }: Chapter, { at }: Snippet): string => `${name}.${at.line}.mts`;

function biome(...args: string[]): void {
  const program = createRequire(import.meta.url).resolve("@biomejs/biome/bin/biome");
  const { status } = spawnSync(process.execPath, [program, ...args], {
    cwd: folder.path,
    stdio: ["ignore", "ignore", "inherit"],
  });
  if (status !== 0) process.exitCode = 1;
}

/** The chapter as one module, in which each line of code keeps its number. */
function moduleOf({ lines, snippets }: Chapter): string {
  const code = lines.map(() => "");
  for (const snippet of snippets) {
    const text = snippet.kind === "cell" ? snippet.code : `console.log(${snippet.code});`;
    for (const [row, line] of text.split("\n").entries()) {
      code[(snippet.lineStarts[row] ?? snippet.at).line - 1] += line;
    }
  }
  return code.join("\n");
}

function checkFormat(chapter: Chapter): void {
  const lines = [...chapter.lines];
  function complain(line: number, message: string): void {
    console.error(`${relative(".", chapter.path)}:${line}: ${message}`);
    process.exitCode = 1;
  }
  // From the end, so that a rewritten cell moves none of those still to come.
  for (const cell of cellsOf(chapter).reverse()) {
    const code = readFileSync(scratch(fileOf(chapter, cell)), "utf8").trimEnd();
    const formatted = code.split("\n");
    for (const line of formatted.filter(({ length }) => length > maxWidth)) {
      complain(cell.at.line, `This cell has a line of over ${maxWidth} characters: ${line.trim()}`);
    }
    if (code === cell.code) continue;
    if (!isWriting) complain(cell.at.line, 'This cell is not formatted. Run "npm run format".');
    const indent = " ".repeat(cell.at.column - 1);
    const indented = formatted.map((line) => line && indent + line);
    lines.splice(cell.at.line, cell.lineStarts.length, ...indented);
  }
  if (isWriting) writeFileSync(chapter.path, lines.join("\n"));
}

const chapters: Chapter[] = [];
for (const file of listChapters(chaptersDir)) {
  chapters.push(await readChapter(file, chapters.at(-1)));
}
writeFileSync(scratch("biome.json"), JSON.stringify(settings));
for (const chapter of chapters) {
  for (const cell of cellsOf(chapter)) writeFileSync(scratch(fileOf(chapter, cell)), cell.code);
}
biome("format", "--write");
for (const chapter of chapters) {
  checkFormat(chapter);
  writeFileSync(scratch(`${chapter.name}.mts`), moduleOf(chapter));
}
biome("lint", "--error-on-warnings", ...chapters.map(({ name }) => `${name}.mts`));
folder.remove();
