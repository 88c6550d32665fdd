import { existsSync } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import { ledgerName } from "../../common/file-ledger.ts";
import { filesBelow, portablePath } from "../paths.ts";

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
