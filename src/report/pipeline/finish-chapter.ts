import { ChapterError, joinErrors } from "../base/problem.ts";
import type { ChapterModule } from "../compile/chapter-module.ts";
import type { Recording, RecordOptions, recordChapter } from "../execute/record-chapter.ts";
import { chapterRun } from "../execute/run-chapter.ts";
import { prepareProse } from "../render/chapter/prose.ts";
import { type RenderedChapter, renderChapter } from "../render/chapter/render-chapter.ts";
import { Draft, type Shared } from "../render/draft/draft.ts";
import { charts } from "../render/outputs/figures.ts";
import { type ChapterResults, chapterResults } from "../results/results.ts";

export interface FinishedChapter extends RenderedChapter {
  /** Absent if it has no code. */
  recording?: Recording;
  falseClaims?: ChapterError;
  results: ChapterResults;
}

export interface FinishOptions extends RecordOptions, Shared {
  record: typeof recordChapter;
  onDone(name: string): void;
}

/** Runs one chapter and renders it. The prose comes first, so that a mistake in it shows at once. */
export async function finishChapter(
  module: ChapterModule,
  options: FinishOptions,
): Promise<FinishedChapter> {
  const { chapter } = module;
  const draft = new Draft(chapter, options);
  // Vega takes as long to load as a short chapter takes to run. A wrong guess only wastes work.
  if (module.code.includes("chart(")) charts.start();

  const prose = prepareProse(draft);
  const recording = chapter.snippets.length > 0 ? await options.record(module, options) : undefined;
  for (const [path, hash] of recording?.inputs ?? []) draft.track(path, hash);
  const { items, falseClaims } = recording ? chapterRun(module, recording) : { items: [] };
  const rendered = await renderChapter(draft, prose, items).catch((error) => {
    throw error instanceof ChapterError ? joinErrors([falseClaims, error]) : error;
  });
  options.onDone(chapter.name);
  return { ...rendered, recording, falseClaims, results: chapterResults(items) };
}
