import { messageOf } from "../common/message-of.ts";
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
  /** The files of the case that ran last, if the chapter ran any. */
  lastCase?: { chapterRunsDir: string; dir: string };

  constructor(problems: Problem[]) {
    super(problems.map((problem) => problem.message).join("\n"));
    this.problems = problems;
  }
}

/** The problems of all these errors as one, if there are any. */
export function joinErrors(errors: (ChapterError | undefined)[]): ChapterError | undefined {
  const problems = errors.flatMap((error) => error?.problems ?? []);
  if (problems.length === 0) return undefined;
  const lastCase = errors.find((error) => error?.lastCase)?.lastCase;
  return Object.assign(new ChapterError(problems), { lastCase });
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
