import type { Token } from "markdown-it";
import { blame, fail, type Place } from "../base/problem.ts";
import { type Chapter, placeIn, type Snippet } from "./chapter.ts";
import { type Fence, parseFenceInfo } from "./fence-info.ts";
import { isRaw, withoutVerbatim } from "./raw-blocks.ts";
import { refuseUnrunValues, valueSnippets } from "./values.ts";

type Source = Pick<Chapter, "path" | "lines" | "places">;

const cellOpening = /^\s*(`{3,}|~{3,})\s*(ts|typescript)\b/i;

/** Finds what runs, and refuses what looks as if it would run but would not. */
export function findSnippets(source: Source): Pick<Chapter, "snippets" | "fences"> {
  const snippets: Snippet[] = [];
  const fences = new Map<Token, Fence>();
  for (const [token, at] of source.places) {
    if (token.type === "fence") {
      const fence = blame(at, () => parseFenceInfo(token.info));
      checkFenceBody(token, fence, at);
      // GitHub's other way to write a block.
      if (token.info.trim() === "math") token.type = "math";
      else fences.set(token, fence);
      if (fence.mode === "run") snippets.push(cellSnippet(source, token, at, fence));
    }
    if (token.type === "math" || (token.type === "code_inline" && token.markup === "`")) {
      snippets.push(...valueSnippets(source, token, at));
    } else {
      refuseSwallowedCell(source, token, at);
    }
  }
  // Footnotes have moved to the end, but their values belong to the point where they are written.
  snippets.sort((a, b) => a.at.line - b.at.line || a.at.column - b.at.column);
  refuseUnrunValues(source, snippets);
  return { snippets, fences };
}

function codeLines(token: Token): string[] {
  return token.content === "" ? [] : token.content.replace(/\n$/, "").split("\n");
}

function checkFenceBody(token: Token, fence: Fence, at: Place): void {
  const [start = 0, end = 0] = token.map ?? [];
  const lines = codeLines(token);
  const swallowsCell = lines.some((line) => cellOpening.exec(line)?.[1] === token.markup);
  const isMarkdown = ["md", "markdown"].includes(fence.language);
  if (end - start - lines.length < 2 || (swallowsCell && !isMarkdown)) {
    fail(at, `This fence is never closed. End it with ${token.markup} on a line of its own.`);
  }
  if (fence.mode === "include" && token.content.trim() !== "") {
    fail(at, 'A fence with "include" shows the file, so it must be empty.');
  }
}

function cellSnippet({ lines }: Source, token: Token, at: Place, { throws }: Fence): Snippet {
  const code = codeLines(token);
  // In a list or a quotation, the code is the end of each line.
  const lineStarts = code.map((text, index) => ({
    line: at.line + 1 + index,
    column: (lines[at.line + index] ?? "").length - text.length + 1,
  }));
  return { kind: "cell", token, at, code: code.join("\n"), lineStarts, throws };
}

function refuseSwallowedCell(source: Source, token: Token, at: Place): void {
  if (token.type === "code_block" && cellOpening.test(token.content)) {
    fail(at, "This fence is indented too far to run. Indent it by fewer than four spaces.");
  }
  if (!isRaw(token) && token.type !== "inline") return;
  const text = isRaw(token) ? withoutVerbatim(token.content) : token.content;
  const row = text.split("\n").findIndex((line) => cellOpening.test(line));
  if (row < 0) return;
  fail(
    placeIn(source, { line: at.line + row, column: 1 }),
    "This fence would not run, because it is part of the block above. " +
      "Put a blank line before it, and indent it no further than the text.",
  );
}
