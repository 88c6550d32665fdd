import { existsSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { withLocks } from "../../common/lock.ts";
import { replaceOwnFiles } from "../../common/own-files.ts";
import { filesBelow, isInside, portablePath } from "../base/paths.ts";
import { ChapterError } from "../base/problem.ts";
import { makeFolder } from "./folders.ts";

const failedPrefix = "failed/";

/** The files of chapters' scratch folders, by their path in `runs/`. */
export function stagedFiles(chapterDirs: string[], prefix: string = ""): Map<string, string> {
  const staged = new Map<string, string>();
  for (const dir of chapterDirs.filter(existsSync)) {
    for (const file of filesBelow(dir)) {
      staged.set(prefix + relative(dirname(dir), file).replaceAll(sep, "/"), file);
    }
  }
  return staged;
}

/**
 * Names a report in the ledger of `runs/`. A later build is of the same report if it has the same
 * chapters, or if it replaces the same page.
 */
export function ownersOf(runsDir: string, ...folders: string[]): string[] {
  return folders.map((dir) => portablePath(runsDir, dir));
}

/** Copies staged files in place of our earlier files under `prefix`. */
export async function keepCases(
  staged: Map<string, string>,
  runsDir: string,
  owners: readonly string[],
  prefix: string,
): Promise<void> {
  if (staged.size === 0) return;
  const dir = makeFolder(runsDir);
  await withLocks([dir], () => replaceOwnFiles(dir, staged, owners, prefix));
}

/** Saves a failed chapter's cases from the scratch folder, and points the error at the copy. */
export async function keepFailedCase(
  error: unknown,
  runsDir: () => string,
  owners: readonly string[],
): Promise<void> {
  if (!(error instanceof ChapterError) || !error.lastCase) return;
  const { chapterRunsDir, dir } = error.lastCase;
  if (!isInside(chapterRunsDir, dir)) return;
  try {
    const target = makeFolder(runsDir());
    await keepCases(stagedFiles([chapterRunsDir], failedPrefix), target, owners, failedPrefix);
    error.lastCase.dir = join(target, failedPrefix, relative(dirname(chapterRunsDir), dir));
  } catch {
    // The chapter's own failure is what the author needs to see.
    error.lastCase = undefined;
  }
}
