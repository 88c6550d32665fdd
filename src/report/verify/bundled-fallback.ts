import { type Dirent, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../common/attempt.ts";
import { UsageError } from "../../common/usage-error.ts";
import { displayPath } from "../describe-problem.ts";
import { packageDir } from "../package-info.ts";

const foldersWithoutReport = ["node_modules", ".git", "runs"];

/**
 * A script that runs a plain `verify` takes exit code 0 to be about its own report. So the bundled
 * report is checked in its place only if `dir` has nothing that could be a report or its chapters.
 */
export function requireNoOwnReport(dir: string): void {
  const found = readdirSync(dir, { withFileTypes: true }).find(mayHoldReport);
  if (!found) return;
  throw new UsageError(
    [
      `There is no ./chapters folder, and "${found.name}" may hold a report of your own. Say which report to verify:`,
      "  yours:            lost-reply verify <report> --chapters <dir>",
      `  the bundled one:  lost-reply verify ${displayPath(join(packageDir, "build"))}`,
    ].join("\n"),
  );
}

function mayHoldReport(entry: Dirent): boolean {
  if (entry.isFile()) return /\.(md|html)$|^results\.json$/i.test(entry.name);
  if (entry.name === "build") return !isOfBundledChapters(join(entry.parentPath, entry.name));
  return !foldersWithoutReport.includes(entry.name);
}

function isOfBundledChapters(outDir: string): boolean {
  const inputsOf = (dir: string): string =>
    JSON.stringify(JSON.parse(readFileSync(join(dir, "manifest.json"), "utf8")).inputs);
  return attempt(() => inputsOf(outDir) === inputsOf(join(packageDir, "build"))) ?? false;
}
