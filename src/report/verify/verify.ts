import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { didYouMean } from "../../common/nearest-name.ts";
import { UsageError } from "../../common/usage-error.ts";
import { withWorkspace } from "../execute/workspace.ts";
import { generate, type RunSettings } from "../generate.ts";
import { keepFailedCase } from "../publish/failed-case.ts";
import type { ChapterFile } from "../read/chapter.ts";
import { listChapters, stemOf } from "../read/list-chapters.ts";
import { unreadable } from "./formats.ts";
import { judge, type Verification } from "./judge.ts";
import { readPublished } from "./published.ts";

interface VerifyOptions extends RunSettings {
  chaptersDir: string;
  /** An index.html, a results.json, or the folder of all three files. */
  publishedPath: string;
  only?: string;
}

export async function verify(options: VerifyOptions): Promise<Verification> {
  const files = listChapters(options.chaptersDir);
  const name = options.only === undefined ? undefined : chooseChapter(options.only, files);
  const published = readPublished(options.publishedPath);
  const others = published.results.chapters;
  if (!files.some((file) => Object.hasOwn(others, file.name))) {
    const [theirs, ours] = [Object.keys(others), files.map((file) => file.name)].map(
      (names) => JSON.stringify(names.slice(0, 3)).slice(1, -1) + (names.length > 3 ? ",…" : ""),
    );
    unreadable(
      options.publishedPath,
      `is a report of other chapters (${theirs}), not of these (${ours}). Use --chapters to name the folder that it was built from.`,
    );
  }
  const report = await withWorkspace((workspace) =>
    generate(files, {
      ...options,
      workspace,
      only: name === undefined ? name : { name, others },
    }).catch(async (error) => {
      await keepFailedCase(error, () => mkdtempSync(join(tmpdir(), "lost-reply-case-")));
      throw error;
    }),
  );
  return judge(published, report, files.length > 1 ? name : undefined);
}

/** By its file name, its path, its name without ".md", or the number that the name starts with. */
function chooseChapter(wanted: string, files: ChapterFile[]): string {
  const stem = stemOf(basename(wanted)).normalize();
  const names = files.map(({ name }) => name);
  const exact = names.find((name) => stemOf(name) === stem);
  const near = names.filter((name) => {
    const [, number, rest] = /^(\d+)[-_. ]*(.*)$/s.exec(stemOf(name)) ?? [];
    return rest === stem || (/^\d+$/.test(stem) && Number(number) === Number(stem));
  });
  const found = exact ?? (near.length === 1 ? near[0] : undefined);
  if (found) return found;
  const hint = didYouMean(`${stem}.md`, names);
  throw new UsageError(`--only: "${wanted}" does not name one chapter.${hint}`);
}
