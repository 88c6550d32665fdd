import { ChapterError, joinErrors } from "../base/problem.ts";
import { toolLimitSeconds } from "../base/tasks.ts";
import type { ChapterModule } from "../compile/chapter-module.ts";
import type { RecordOptions, recordChapter } from "../execute/record-chapter.ts";
import { type ChapterRun, chapterRun } from "../execute/run-chapter.ts";
import { prepareProse } from "../render/chapter/prose.ts";
import { type RenderedChapter, renderChapter } from "../render/chapter/render-chapter.ts";
import type { Bundled } from "../render/draft/assets.ts";
import { Draft } from "../render/draft/draft.ts";
import type { PageBudget } from "../render/draft/page-size.ts";
import { charts } from "../render/outputs/figures.ts";
import { type Inputs, trackInto } from "../results/inputs.ts";
import { type ChapterResults, chapterResults } from "../results/results.ts";

export interface FinishedChapter {
  module: ChapterModule;
  run: ChapterRun;
  /** The files that its code or its prose used. */
  inputs: Inputs;
  results: ChapterResults;
  rendered: RenderedChapter;
}

export interface FinishOptions extends RecordOptions {
  record: typeof recordChapter;
  budget: PageBudget;
  bundles: Map<string, Promise<Bundled>>;
  onDone(name: string): void;
}

/** Runs one chapter and renders it. The prose comes first, so that a mistake in it shows at once. */
export async function finishChapter(
  module: ChapterModule,
  options: FinishOptions,
): Promise<FinishedChapter> {
  const { chaptersDir, budget, bundles } = options;
  const inputs: Inputs = new Map();
  const track = trackInto(inputs, options.onInput);
  const maxSeconds = toolLimitSeconds(options.timeoutSeconds);
  const draft = new Draft(module.chapter, chaptersDir, track, budget, bundles, maxSeconds);
  // Vega takes as long to load as a short chapter takes to run. A wrong guess only wastes work.
  if (module.code.includes("chart(")) charts.start();

  const prose = prepareProse(draft);
  let run: ChapterRun = { items: [], engines: [], imports: [] };
  if (module.chapter.snippets.length > 0) {
    const recording = await options.record(module, options);
    for (const [path, hash] of recording.inputs) track(path, hash);
    run = chapterRun(module, recording, options.timeoutSeconds);
  }
  const rendered = await renderChapter(draft, prose, run.items).catch((error) => {
    throw error instanceof ChapterError ? joinErrors([run.falseClaims, error]) : error;
  });
  options.onDone(module.chapter.name);
  return { module, run, inputs, results: chapterResults(run.items), rendered };
}
