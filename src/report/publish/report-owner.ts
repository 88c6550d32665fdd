// Sibling folders of chapters share one default build/, and the report does not name its folder. So
// a marker file in build/ names it, unless it is chapters/.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { UsageError } from "../../common/errors.ts";
import { displayPath } from "../base/problem.ts";

const markerName = ".lost-reply-chapters";
const usualName = "chapters";

/** The folder beside `outDir` that its report was built from, unless that is the usual one. */
export function recordedOwner(outDir: string): string | undefined {
  const path = join(outDir, markerName);
  if (!existsSync(path)) return undefined;
  return join(dirname(outDir), basename(readFileSync(path, "utf8").replace(/\r?\n$/, "")));
}

export function recordOwner(outDir: string, chaptersDir: string): void {
  const [path, name] = [join(outDir, markerName), basename(chaptersDir)];
  rmSync(path, { force: true });
  if (dirname(outDir) === dirname(chaptersDir) && name !== usualName) {
    writeFileSync(path, `${name}\n`);
  }
}

export function requireSameReport(outDir: string, chaptersDir: string): void {
  const owner = recordedOwner(outDir) ?? join(dirname(outDir), usualName);
  // By name, because the bundled chapters are not beside their report.
  if (!existsSync(join(outDir, "index.html")) || basename(owner) === basename(chaptersDir)) return;
  const out = displayPath(outDir);
  throw new UsageError(
    `${out} holds the report of ${displayPath(owner)}, so it is left alone. ` +
      `Choose another folder with --out, or replace that report with "--out ${out}".`,
  );
}
