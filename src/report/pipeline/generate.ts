import { dirname } from "node:path";
import { setFlagsFromString } from "node:v8";
import { cached } from "../../common/cached.ts";
import { sha256 } from "../../common/sha256.ts";
import { projectNames } from "../base/machine-paths.ts";
import { ChapterError, joinErrors } from "../base/problem.ts";
import { sideBySide } from "../base/tasks.ts";
import { type ChapterModule, chapterModule } from "../compile/chapter-module.ts";
import type { CheckerOptions } from "../compile/type-checker.ts";
import { recordChapter } from "../execute/record-chapter.ts";
import type { Workspace } from "../execute/workspace.ts";
import type { Chapter, ChapterFile } from "../read/chapter.ts";
import { readChapter } from "../read/read-chapter.ts";
import { pageAssets } from "../render/draft/assets.ts";
import { PageBudget } from "../render/draft/page-size.ts";
import type { Report } from "../render/page/page.ts";
import { hashInputs, inputName, ownSources, requireUnchanged } from "../results/inputs.ts";
import { formatVersion, generatorName, jsonText } from "../results/results.ts";
import { describeBuild } from "./describe-build.ts";
import { finishChapter } from "./finish-chapter.ts";

// This process runs much code, each part for a short time. Optimising it all would cost more than it
// saves, so V8 is told to wait longer. Only Node 20 has this flag.
if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=1000000");

/** What `build`, `verify` and `watch` all take. */
export interface RunSettings {
  timeoutSeconds: number;
  postgresUrl?: string;
  signal?: AbortSignal;
  onChapterDone?(name: string, done: number, total: number): void;
}

export interface GenerateOptions extends RunSettings {
  workspace: Workspace;
  /** Runs only the chapter with this name. */
  only?: string;
  /** Called for each input when it is first used, even if the pass fails later. */
  onInput?(path: string): void;
}

export interface Generated extends Report {
  resultsText: string;
  /** If there are false claims, the report may be looked at, but never published or verified. */
  falseClaims?: ChapterError;
}

/** The stages that take time. `watch` brings its own, which remember what no save has touched. */
export const freshStages = {
  read: readChapter,
  checkTypes,
  record: recordChapter,
  finish: finishChapter,
  pageAssets,
  ownSources,
};

export type Stages = typeof freshStages;

/** `watch` passes the same chapters again, and need not parse their code each time. */
const modules = new WeakMap<Chapter, ChapterModule>();

/** From chapter files to a report. Writes only to the workspace. */
export async function generate(
  files: ChapterFile[],
  options: GenerateOptions,
  stages: Stages = freshStages,
): Promise<Generated> {
  const chaptersDir = dirname(files[0]?.path ?? "");
  const pathNames = projectNames(chaptersDir);
  const sources = hashInputs(files.map(({ path }) => path));

  // Read.
  const chapters: Chapter[] = [];
  for (const file of files) chapters.push(await stages.read(file, chapters.at(-1)));
  const chosen = chapters
    .filter(({ name }) => name === (options.only ?? name))
    .map((chapter) => cached(modules, chapter, () => chapterModule(chapter)));

  // Check the types while each chapter runs and is rendered.
  let done = 0;
  const shared = {
    ...options,
    chaptersDir,
    pathNames,
    record: stages.record,
    budget: new PageBudget(),
    bundles: new Map(),
    onDone: (name: string) => options.onChapterDone?.(name, ++done, chosen.length),
  };
  const own = stages.ownSources();
  const checked: string[] = [];
  const falseClaims: (ChapterError | undefined)[] = [];
  const [, assets, ...rendered] = await sideBySide(options.signal, (signal) => [
    stages.checkTypes(chosen, { ...shared, onChecked: (path) => checked.push(path) }),
    stages.pageAssets(),
    ...chosen.map(async (module, index) => {
      const chapter = await stages.finish(module, { ...shared, signal });
      falseClaims[index] = chapter.falseClaims;
      return chapter;
    }),
  ]).catch((error) => {
    throw error instanceof ChapterError ? joinErrors([...falseClaims, error]) : error;
  });

  // Make sure that no input has changed since it was read.
  requireUnchanged(sources, own, ...rendered.map(({ draft }) => draft.inputs));

  // Collect the results and the manifest.
  const byChapter = Object.fromEntries(
    rendered.map(({ draft, results }) => [draft.chapter.name, results]),
  );
  const results = { generator: generatorName, format: formatVersion, chapters: byChapter };
  const archiver = chapters[0]?.frontMatter?.["publish-source"]
    ? await import("./source-archive.ts")
    : undefined;
  const packageFiles = archiver?.packageFiles() ?? new Map<string, string>();
  const nameOf = (path: string): string =>
    packageFiles.get(path) ?? inputName(path, chaptersDir, pathNames);
  const inputs = new Map([
    ...own,
    ...hashInputs(archiver ? [...packageFiles.keys(), ...checked] : []),
    ...rendered.flatMap(({ draft }) => [...draft.inputs]),
    ...chosen.map(({ chapter }) => [chapter.path, sha256(chapter.source)] as const),
  ]);
  const recordings = rendered.flatMap(({ recording }) => recording ?? []);
  const resultsText = jsonText(results);
  const manifest = describeBuild(recordings, resultsText, inputs, nameOf);
  return {
    chapters,
    rendered,
    results,
    resultsText,
    manifest,
    sourceArchive:
      archiver && (() => archiver.sourceArchive(inputs, nameOf, chaptersDir, manifest.packages)),
    assets,
    falseClaims: joinErrors(falseClaims),
  };
}

async function checkTypes(chosen: ChapterModule[], options: CheckerOptions): Promise<void> {
  const withCode = chosen.filter(({ chapter }) => chapter.snippets.length > 0);
  if (withCode.length === 0) return;
  const { typecheck } = await import("../compile/typecheck.ts");
  await typecheck(withCode, options);
}
