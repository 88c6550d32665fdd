import type { LimitFunction } from "p-limit";
import type { ChapterModule } from "./compile/chapter-module.ts";
import { type ChapterRun, type RunOptions, runChapter } from "./execute/run-chapter.ts";
import { dependencyDir, type PackageVersion, packageAt } from "./package-info.ts";
import { preload } from "./preload.ts";
import { blame } from "./problem.ts";
import { Draft } from "./render/draft.ts";
import type { PageBudget } from "./render/page-size.ts";
import type { Rendered } from "./render/prose.ts";
import type { RenderedChapter } from "./render/render-chapter.ts";
import { sha256 } from "./results/hash.ts";
import { hashInput, type Inputs, isOwnSource } from "./results/inputs.ts";
import { type Manifest, manifestOf } from "./results/manifest.ts";
import { type ChapterResults, chapterResults, type Results } from "./results/results.ts";

export interface FinishedChapter {
  module: ChapterModule;
  run: ChapterRun;
  inputs: Inputs;
  results: ChapterResults;
  rendered: RenderedChapter;
}

interface FinishOptions extends Omit<RunOptions, "track" | "onStart"> {
  isFirst: boolean;
  /** Bounds how many chapters run at once. */
  limit: LimitFunction;
  budget: PageBudget;
  onInput?(path: string): void;
}

const baseRenderers = [
  "markdown-it",
  "markdown-it-footnote",
  "markdown-it-github-alerts",
  "esbuild",
];

/** Runs one chapter and renders it. Its prose is prepared here while its process works. */
export async function finishChapter(
  module: ChapterModule,
  options: FinishOptions,
): Promise<FinishedChapter> {
  const { chapter } = module;
  const inputs: Inputs = new Map([[chapter.path, sha256(chapter.source)]]);
  function track(path: string): void {
    if (inputs.has(path) || isOwnSource(path)) return;
    options.onInput?.(path);
    inputs.set(path, hashInput(path));
  }
  const draft = new Draft(chapter, options.chaptersDir, track, options.budget);
  const broken = new AbortController();
  const signal = AbortSignal.any([options.signal, broken.signal]);
  let onStart = (): void => {};
  const started = new Promise<void>((resolve) => {
    onStart = resolve;
  });
  const running = options
    .limit(() => runChapter(module, { ...options, signal, track, onStart }))
    .finally(() => onStart());
  // Preparing blocks this thread, so it waits until the chapter's process is on its way.
  const preparing = started.then(() => prepare(draft, signal));
  preparing.catch((error) => broken.abort(error));
  const run = await running;
  for (const { at, output } of run.items) {
    blame(at, () => options.budget.spend(JSON.stringify(output).length));
  }
  const { renderChapter } = await import("./render/render-chapter.ts");
  const rendered = await renderChapter(draft, await preparing, run.items, options.isFirst);
  return { module, run, inputs, results: chapterResults(run.items), rendered };
}

async function prepare(draft: Draft, signal: AbortSignal): Promise<Rendered> {
  signal.throwIfAborted();
  // The chapter's renderer is loaded now too, so that it is ready when the process ends.
  preload("parse5");
  const [{ prepareProse }] = await Promise.all([
    import("./render/prose.ts"),
    import("./render/render-chapter.ts"),
  ]);
  return prepareProse(draft);
}

export function describeBuild(
  finished: FinishedChapter[],
  results: Results,
  ownSources: Inputs,
  chaptersDir: string,
): Manifest {
  const installed = (names: string[]): PackageVersion[] =>
    [...new Set(names)].flatMap((name) => packageAt(dependencyDir(name)) ?? []);
  const hasCode = finished.some(({ module }) => module.chapter.steps.length > 0);
  return manifestOf(results, {
    chaptersDir,
    inputs: new Map([...ownSources, ...finished.flatMap(({ inputs }) => [...inputs])]),
    engines: finished.flatMap(({ run }) => run.engines),
    renderer: installed([
      ...baseRenderers,
      ...finished.flatMap(({ rendered }) => [...rendered.draft.renderers]),
    ]),
    packages: [
      ...installed(hasCode ? ["typescript"] : []),
      ...finished.flatMap(({ run }) => run.packages),
    ],
  });
}
