import { chmodSync, constants, copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../common/errors.ts";
import { sourceDir } from "../../common/sources.js";
import { displayPath } from "../base/problem.ts";
import { makeFolder, requireWritable } from "../publish/folders.ts";

/** Writes the starter chapter, and returns its path. */
export function init(chaptersDir: string): string {
  requireWritable(chaptersDir);
  makeFolder(chaptersDir);
  const existing = readdirSync(chaptersDir).find((name) => /\.md$/i.test(name));
  if (existing) {
    throw new UsageError(
      `${displayPath(join(chaptersDir, existing))} exists already, so nothing was written.`,
    );
  }
  const path = join(chaptersDir, "01-first-report.md");
  const starter = join(sourceDir, "report/init/starter.md");
  // On a full disk, this leaves no half of a file.
  copyFileSync(starter, path, constants.COPYFILE_EXCL);
  // The installed package may be read-only.
  chmodSync(path, 0o644);
  return path;
}
