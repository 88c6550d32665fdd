import { basename, join, relative } from "node:path";
import { withLocks } from "../../common/lock.ts";
import { replaceOwnFiles } from "../../common/own-files.ts";
import { isInside } from "../paths.ts";
import { ChapterError } from "../problem.ts";
import { makeFolder, writingTo } from "./folders.ts";
import { failedFolder, stagedFiles } from "./runs-folder.ts";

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
