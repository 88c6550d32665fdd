import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../common/errors.ts";
import { ledgerName } from "../common/file-ledger.ts";
import { withLocks } from "../common/lock.ts";
import { replaceOwnFiles } from "../common/own-files.ts";
import { throwIfInterrupted } from "./base/tasks.ts";
import { withWorkspace } from "./execute/workspace.ts";
import { type Generated, generate, type RunSettings } from "./pipeline/generate.ts";
import { makeFolder, requireWritable, writingTo } from "./publish/folders.ts";
import { keepFailedCase, ownersOf, stagedFiles } from "./publish/keep-cases.ts";
import { recordOwner, replaceReport, requireReplaceable } from "./publish/report-files.ts";
import { listChapters } from "./read/list-chapters.ts";
import { requireFit } from "./render/draft/page-size.ts";
import { renderPage } from "./render/page/page.ts";
import { compareResults, type Difference } from "./results/compare.ts";
import { jsonText, type Results } from "./results/results.ts";

export interface BuildOptions extends RunSettings {
  chaptersDir: string;
  outDir: string;
  runsDir: string;
  /** Refuses to replace the report of another folder of chapters. */
  keepOtherReport?: boolean;
}

export interface Built {
  pagePath: string;
  results: Results;
  /** Against the report that was replaced, if there was a readable one. */
  changes?: Difference[];
}

export async function build(options: BuildOptions): Promise<Built> {
  const { chaptersDir, outDir, runsDir } = options;
  const files = listChapters(chaptersDir);
  const owners = ownersOf(runsDir, chaptersDir, outDir);
  const requiredOwner = options.keepOtherReport ? chaptersDir : undefined;
  requireWritable(outDir);
  requireReplaceable(outDir, requiredOwner);
  return withWorkspace(async (workspace) => {
    async function fail(error: unknown): Promise<never> {
      await keepFailedCase(error, workspace.runsDir, runsDir, owners);
      throw error;
    }
    const report = await generate(files, { ...options, workspace }).catch(fail);
    if (report.falseClaims) await fail(report.falseClaims);
    const { results, resultsText, manifest } = report;
    const texts = {
      "index.html": renderPage(report),
      "results.json": resultsText,
      "manifest.json": jsonText(manifest),
    };
    for (const [name, text] of Object.entries(texts)) requireFit(join(outDir, name), text);
    const changes = await changesSince(join(outDir, "results.json"), report);
    const staged = stagedFiles(workspace.runsDir);
    await throwIfInterrupted(options.signal);
    const changesRuns = staged.size > 0 || existsSync(join(runsDir, ledgerName));
    if (changesRuns) requireWritable(runsDir);
    const runs = changesRuns ? [makeFolder(runsDir)] : [];
    const out = makeFolder(outDir);
    const swapping = withLocks([out, ...runs], () => {
      options.signal?.throwIfAborted();
      requireReplaceable(outDir, requiredOwner);
      replaceReport(out, texts, () => {
        if (changesRuns) replaceOwnFiles(runsDir, staged, owners);
      });
      recordOwner(outDir, chaptersDir);
    });
    await writingTo(outDir, swapping);
    return { pagePath: join(outDir, "index.html"), results, changes };
  });
}

async function changesSince(path: string, report: Generated): Promise<Difference[] | undefined> {
  if (!existsSync(path)) return undefined;
  const earlier = readFileSync(path, "utf8");
  if (earlier === report.resultsText) return [];
  const { parseResults } = await import("./verify/formats.ts");
  // A damaged file is about to be replaced; there is just nothing to compare with.
  return attempt(() =>
    compareResults(parseResults(earlier, path).chapters, report.results.chapters),
  );
}
