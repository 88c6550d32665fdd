import { closeSync, openSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../common/errors.ts";
import { sourceDir } from "../../common/sources.js";
import { displayPath } from "../base/problem.ts";
import { makeFolder, requireWritable, writingTo } from "../publish/folders.ts";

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
  const starter = readFileSync(join(sourceDir, "report/init/starter.md"));
  writingTo(chaptersDir, () => {
    closeSync(openSync(path, "wx"));
    try {
      writeFileSync(path, starter);
    } catch (error) {
      // A full disk may leave half a file, which would make the next "init" refuse.
      rmSync(path);
      throw error;
    }
  });
  return path;
}
