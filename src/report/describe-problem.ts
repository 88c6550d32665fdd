import { relative } from "node:path";
import { isInside } from "./paths.ts";
import type { ChapterError, Place, Problem } from "./problem.ts";

const maxProblemsInFull = 20;
const quoteWidth = 160;

/** A path as the user would type it. */
export function displayPath(path: string): string {
  return isInside(process.cwd(), path) ? relative(process.cwd(), path) || "." : path;
}

export function describeFailure({ problems, lastCase }: ChapterError): string {
  const parts = problems.slice(0, maxProblemsInFull).map(describeProblem);
  const firstLines = problems
    .slice(maxProblemsInFull)
    .map((problem) => describeProblem(problem).split("\n", 1)[0]);
  if (firstLines.length > 0) parts.push(firstLines.join("\n"));
  if (lastCase) parts.push(`The files of the last case are in ${displayPath(lastCase.dir)}`);
  return parts.join("\n\n");
}

function describeProblem({ at, message }: Problem): string {
  if (!("line" in at)) return `${displayPath(at.path)}: ${message}`;
  return `${displayPath(at.path)}:${at.line}:${at.column}: ${message}\n${quote(at)}`;
}

function quote({ line, column, text }: Place): string {
  const start = column > quoteWidth ? column - quoteWidth / 2 : 0;
  const indent = text.slice(start, column - 1).replace(/[^\t]/gu, " ");
  const gutter = " ".repeat(String(line).length);
  return `  ${line} | ${text.slice(start, start + quoteWidth)}\n  ${gutter} | ${indent}^`;
}
