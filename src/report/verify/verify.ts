import { join } from "node:path";
import { withWorkspace } from "../execute/workspace.ts";
import { generate, type RunSettings } from "../pipeline/generate.ts";
import { requireWritable } from "../publish/folders.ts";
import { keepCases, keepFailedCase, ownersOf, stagedFiles } from "../publish/keep-cases.ts";
import type { ChapterFile } from "../read/chapter.ts";
import { chooseChapter, listChapters, stemOf } from "../read/list-chapters.ts";
import { compareReport, type Verification } from "./compare-report.ts";
import { unreadable } from "./formats.ts";
import { type Published, readPublished } from "./published.ts";

interface VerifyOptions extends RunSettings {
  chaptersDir: string;
  /** An index.html, a results.json, or the folder of all three files. */
  publishedPath: string;
  only?: string;
  /** Keeps the cases' files here. */
  runsDir?: string;
}

export async function verify(options: VerifyOptions): Promise<Verification> {
  const { chaptersDir, runsDir } = options;
  const files = listChapters(chaptersDir);
  const name = options.only === undefined ? undefined : chooseChapter(options.only, files);
  const published = readPublished(options.publishedPath);
  requireSameChapters(published, options.publishedPath, files);
  if (runsDir) requireWritable(runsDir);
  const owners = runsDir ? ownersOf(runsDir, chaptersDir) : [];

  return withWorkspace(async (workspace) => {
    const report = await generate(files, { ...options, workspace, only: name }).catch(
      async (error) => {
        await keepFailedCase(error, workspace.runsDir, runsDir, owners);
        throw error;
      },
    );
    const verification = compareReport(published, report);
    if (runsDir === undefined) {
      await keepFailedCase(report.falseClaims, workspace.runsDir, runsDir, owners);
      return verification;
    }
    // The outcome says where all the cases are.
    delete report.falseClaims?.lastCase;
    const folder = name === undefined ? "" : stemOf(name);
    const staged = stagedFiles(workspace.runsDir);
    await keepCases(staged, runsDir, owners, folder && `${folder}/`);
    return { ...verification, cases: { dir: join(runsDir, folder), files: staged.size } };
  });
}

function requireSameChapters({ results }: Published, path: string, files: ChapterFile[]): void {
  if (files.some(({ name }) => Object.hasOwn(results.chapters, name))) return;
  const [theirs, ours] = [Object.keys(results.chapters), files.map(({ name }) => name)].map(
    (names) => JSON.stringify(names.slice(0, 3)).slice(1, -1) + (names.length > 3 ? ",…" : ""),
  );
  unreadable(
    path,
    `is a report of other chapters (${theirs}), not of these (${ours}). Use --chapters to name the folder that it was built from.`,
  );
}
