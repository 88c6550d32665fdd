import { existsSync } from "node:fs";
import { relative } from "node:path";
import { messageOf } from "../../common/errors.ts";
import { isInside } from "./paths.ts";

/** A place in a source file. Both numbers start at 1. */
export interface Position {
  line: number;
  column: number;
}

export interface Place extends Position {
  path: string;
  /** The line itself, as it was when the build read it. */
  text: string;
}

export interface Problem {
  message: string;
  at: Place | { path: string };
}

/** Something is wrong with a chapter. It is reported by its problems, never by its stack. */
export class ChapterError extends Error {
  override name = "ChapterError";
  readonly problems: Problem[];
  /** The folder of the case that ran last, if the chapter ran any. */
  lastCase?: string;

  constructor(problems: Problem[], lastCase?: string) {
    super(problems.map((problem) => problem.message).join("\n"));
    this.problems = problems;
    this.lastCase = lastCase;
  }
}

/** The problems of all these errors as one, if there are any. */
export function joinErrors(errors: (ChapterError | undefined)[]): ChapterError | undefined {
  const problems = errors.flatMap((error) => error?.problems ?? []);
  if (problems.length === 0) return undefined;
  return new ChapterError(problems, errors.find((error) => error?.lastCase)?.lastCase);
}

export function fail(at: Problem["at"], message: string): never {
  throw new ChapterError([{ at, message }]);
}

/** Runs `work`, and reports any error that it throws at this place in the chapter. */
export function blame<T>(at: Problem["at"] | (() => Place), work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof ChapterError) throw error;
    return fail(typeof at === "function" ? at() : at, messageOf(error));
  }
}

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
  // Under `watch`, a chapter may be remembered after its files are gone.
  if (lastCase && existsSync(lastCase))
    parts.push(`The files of the last case are in ${displayPath(lastCase)}`);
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
