import { existsSync } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import { ledgerName } from "../../common/file-ledger.ts";
import { withLocks } from "../../common/lock.ts";
import { replaceOwnFiles } from "../../common/own-files.ts";
import { filesBelow, isInside, portablePath } from "../base/paths.ts";
import { ChapterError } from "../base/problem.ts";
import { makeFolder, writingTo } from "./folders.ts";

export const failedFolder: string = "failed";

/** The files of chapters' scratch folders, by their path in `runs/`. */
export function stagedFiles(chapterDirs: string[], prefix: string = ""): Map<string, string> {
  return new Map(
    chapterDirs
      .filter((dir) => existsSync(dir))
      .flatMap((dir) =>
        filesBelow(dir).map((file): [string, string] => [
          prefix + [basename(dir), ...relative(dir, file).split(sep)].join("/"),
          file,
        ]),
      ),
  );
}

/**
 * Names a report in the ledger of `runs/`. A later build is of the same report if it has the same
 * chapters, or if it replaces the same page.
 */
export function ownersOf(
  runsDir: string,
  ...folders: [chapters: string] | [chapters: string, out: string]
): string[] {
  return folders.map((dir) => portablePath(runsDir, dir));
}

export function hasBuiltFiles(runsDir: string): boolean {
  return existsSync(join(runsDir, ledgerName));
}

/** Copies chapters' cases in place of our earlier files under `prefix`. Returns how many files. */
export async function keepCases(
  chapterDirs: string[],
  runsDir: string,
  owners: readonly string[],
  prefix: string,
): Promise<number> {
  const staged = stagedFiles(chapterDirs);
  if (staged.size === 0) return 0;
  const dir = makeFolder(runsDir);
  await withLocks([dir], () => writingTo(dir, () => replaceOwnFiles(dir, staged, owners, prefix)));
  return staged.size;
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
  const prefix = `${failedFolder}/`;
  try {
    const target = makeFolder(runsDir());
    const staged = stagedFiles([chapterRunsDir], prefix);
    await withLocks([target], () => replaceOwnFiles(target, staged, owners, prefix));
    error.lastCase.dir = join(
      target,
      failedFolder,
      basename(chapterRunsDir),
      relative(chapterRunsDir, dir),
    );
  } catch {
    // The chapter's own failure is what the author needs to see.
    error.lastCase = undefined;
  }
}
