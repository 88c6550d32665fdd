import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import pLimit from "p-limit";
import { type ChapterModule, chapterModule } from "./compile/chapter-module.ts";
import type { Workspace } from "./execute/workspace.ts";
import { describeBuild, type FinishedChapter, finishChapter } from "./finish-chapter.ts";
import { heedSignals } from "./heed-signals.ts";
import { preload } from "./preload.ts";
import type { ChapterFile } from "./read/chapter.ts";
import { readChapter } from "./read/read-chapter.ts";
import { pageAssets } from "./render/assets.ts";
import type { Report } from "./render/page.ts";
import { PageBudget } from "./render/page-size.ts";
import { warmUp } from "./render/warm-up.ts";
import { ownSources } from "./results/inputs.ts";
import { type Results, resultsOf } from "./results/results.ts";

/** What `build`, `verify` and `watch` all take. */
export interface RunSettings {
  timeoutSeconds: number;
  postgresUrl?: string;
  signal?: AbortSignal;
  onChapterDone?(name: string, done: number, total: number): void;
}

export interface GenerateOptions extends RunSettings {
  workspace: Workspace;
  /** Runs this chapter alone. The others' results are taken on trust, to number its references. */
  only?: { name: string; others: Results["chapters"] };
  /** Chapters of an earlier pass whose inputs have not changed since, by path. For `watch`. */
  unchanged?: ReadonlyMap<string, FinishedChapter>;
  /** Type-checks the unchanged chapters too. */
  recheckTypes?: boolean;
  /** Hears of each input when it is first used, so also during a pass that fails. */
  onInput?(path: string): void;
}

export interface Generated extends Report {
  finished: FinishedChapter[];
}

/** Read, then check and execute side by side, then render. Writes only to the workspace. */
export async function generate(files: ChapterFile[], options: GenerateOptions): Promise<Generated> {
  const { only, unchanged } = options;
  const chaptersDir = dirname(files[0]?.path ?? "");
  const modules: ChapterModule[] = [];
  for (const file of files) {
    modules.push(unchanged?.get(file.path)?.module ?? chapterModule(await readChapter(file)));
  }
  const chosen = modules.filter(({ chapter }) => !only || chapter.name === only.name);
  const toRun = chosen.filter(({ chapter }) => !unchanged?.has(chapter.path));

  warmUp(toRun.map(({ chapter }) => chapter));
  const failing = new AbortController();
  const signal = AbortSignal.any([failing.signal, ...(options.signal ? [options.signal] : [])]);
  setMaxListeners(0, signal);
  const limit = pLimit(availableParallelism());
  const budget = new PageBudget();
  let done = 0;
  const work = chosen.map(async (module) => {
    const kept = unchanged?.get(module.chapter.path);
    if (kept) return kept;
    const finished = await finishChapter(module, {
      ...options,
      signal,
      chaptersDir,
      limit,
      budget,
      isFirst: module === modules[0],
    });
    options.onChapterDone?.(module.chapter.name, ++done, toRun.length);
    return finished;
  });
  const checked = checkTypes(options.recheckTypes ? chosen : toRun, chaptersDir);
  const [assets, own] = [pageAssets(), Promise.resolve().then(ownSources)];
  await settle([checked, ...work, assets, own], failing, options.signal);

  const finished = await Promise.all(work);
  const byName = new Map(finished.map(({ module, results }) => [module.chapter.name, results]));
  const results = resultsOf(
    Object.fromEntries(
      files.map(({ name }) => [name, byName.get(name) ?? only?.others[name] ?? {}]),
    ),
  );
  return {
    chapters: modules.map(({ chapter }) => chapter),
    rendered: finished.map(({ rendered }) => rendered),
    results,
    manifest: describeBuild(finished, results, await own, chaptersDir),
    assets: await assets,
    finished,
  };
}

async function checkTypes(modules: ChapterModule[], chaptersDir: string): Promise<void> {
  const withCode = modules.filter(({ chapter }) => chapter.steps.length > 0);
  if (withCode.length === 0) return;
  preload("typescript/async");
  const { typecheck } = await import("./compile/typecheck.ts");
  await typecheck(withCode, chaptersDir);
}

/** One failure stops the rest. Once all have ended, the first in the list is the one reported. */
async function settle(
  tasks: Promise<unknown>[],
  failing: AbortController,
  outer?: AbortSignal,
): Promise<void> {
  for (const task of tasks) task.catch(() => failing.abort());
  const outcomes = await Promise.allSettled(tasks);
  await heedSignals(outer);
  for (const outcome of outcomes) {
    if (outcome.status === "rejected" && outcome.reason !== failing.signal.reason)
      throw outcome.reason;
  }
}
