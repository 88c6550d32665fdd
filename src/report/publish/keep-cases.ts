import { existsSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, sep } from "node:path";
import { withLocks } from "../../common/lock.ts";
import { replaceOwnFiles } from "../../common/own-files.ts";
import { filesBelow, isInside, portablePath } from "../base/paths.ts";
import { ChapterError } from "../base/problem.ts";
import { makeFolder } from "./folders.ts";

const failedPrefix = "failed/";

/** The files below a scratch folder, by their path in `runs/`, where that folder is `prefix`. */
export function stagedFiles(dir: string, prefix: string = ""): Map<string, string> {
  const files = existsSync(dir) ? filesBelow(dir) : [];
  return new Map(files.map((file) => [prefix + relative(dir, file).replaceAll(sep, "/"), file]));
}

/**
 * Names a report in the ledger of `runs/`. A later build is of the same report if it has the same
 * chapters, or if it replaces the same page. The names start from `runsDir`, not from its real path.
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
  await withLocks([makeFolder(runsDir)], () => replaceOwnFiles(runsDir, staged, owners, prefix));
}

/** Saves a failed chapter's cases in `runsDir` or a temporary folder, and points the error there. */
export async function keepFailedCase(
  error: unknown,
  stagedDir: string,
  runsDir: string | undefined,
  owners: readonly string[],
): Promise<void> {
  if (!(error instanceof ChapterError) || !error.lastCase) return;
  if (!isInside(stagedDir, error.lastCase) || !existsSync(error.lastCase)) return;
  const name = relative(stagedDir, error.lastCase);
  const [chapter = ""] = name.split(sep);
  try {
    const target = runsDir ?? mkdtempSync(join(tmpdir(), "lost-reply-case-"));
    const staged = stagedFiles(join(stagedDir, chapter), `${failedPrefix}${chapter}/`);
    await keepCases(staged, target, owners, failedPrefix);
    error.lastCase = join(target, failedPrefix, name);
  } catch {
    // The chapter's own failure is what the author needs to see.
    error.lastCase = undefined;
  }
}
