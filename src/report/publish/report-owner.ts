// Sibling folders of chapters share one default build/, and the report does not name its folder. So
// a marker file in build/ names it, unless it is chapters/.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { UsageError } from "../../common/usage-error.ts";
import { displayPath } from "../describe-problem.ts";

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
  if (!existsSync(join(outDir, "index.html"))) return;
  const owner = recordedOwner(outDir) ?? guessOwner(outDir, chaptersDir);
  if (owner === chaptersDir) return;
  const out = displayPath(outDir);
  throw new UsageError(
    `${out} holds the report of ${owner ? displayPath(owner) : "other chapters"}, so it is left ` +
      `alone. Choose another folder with --out, or replace that report with "--out ${out}".`,
  );
}

/** Without a marker, the report is of chapters/, or of any folder if release 0.1.0 built it. */
function guessOwner(outDir: string, chaptersDir: string): string | undefined {
  const names = publishedChapters(outDir);
  const hasSome = (dir: string): boolean => names.some((name) => existsSync(join(dir, name)));
  const usual = join(dirname(outDir), usualName);
  if (hasSome(usual)) return usual;
  const other = readdirSync(dirname(outDir))
    .map((name) => join(dirname(outDir), name))
    .find((dir) => dir !== chaptersDir && hasSome(dir));
  // In chapters/ itself, the author may have renamed every file.
  return other ?? (hasSome(chaptersDir) || chaptersDir === usual ? chaptersDir : undefined);
}

function publishedChapters(outDir: string): string[] {
  try {
    return Object.keys(JSON.parse(readFileSync(join(outDir, "results.json"), "utf8")).chapters);
  } catch {
    return [];
  }
}
