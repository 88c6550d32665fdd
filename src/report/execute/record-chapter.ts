import { join } from "node:path";
import type { LimitFunction } from "p-limit";
import { type PathNames, pathHider } from "../base/machine-paths.ts";
import { type Bundle, bundleChapter } from "../compile/bundle.ts";
import type { ChapterModule } from "../compile/chapter-module.ts";
import { type MarkedCode, markClaims } from "../compile/mark-claims.ts";
import { stemOf } from "../read/list-chapters.ts";
import { type Inputs, type Track, trackInto } from "../results/inputs.ts";
import { type ProcessOptions, type ProcessOutcome, runProcess } from "./run-process.ts";

/** What a chapter's code did. Nothing in it depends on the prose, or on where a cell stands. */
export interface Recording extends ProcessOutcome {
  marked: MarkedCode;
  bundle: Bundle;
  /** The files that the code imported or read. */
  inputs: Inputs;
  /** The chapter's folder for `runs/`, still in the scratch folder. */
  runsDir: string;
}

export interface RecordOptions extends ProcessOptions {
  chaptersDir: string;
  pathNames: PathNames;
  /** Bounds how many chapters' processes run at once. */
  limit: LimitFunction;
  postgresUrl?: string;
  onInput?(path: string): void;
}

export async function recordChapter(
  module: ChapterModule,
  options: RecordOptions,
): Promise<Recording> {
  const { workspace, chaptersDir, postgresUrl } = options;
  options.signal.throwIfAborted();
  const inputs: Inputs = new Map();
  const track = trackInto(inputs, options.onInput);
  const dir = workspace.freshPath();
  const runsDir = join(dir, "runs", stemOf(module.chapter.name));

  const compiling = compile(module, join(dir, "bundle"), track);
  // It takes its place in the queue at once, so that chapters start in the order of the report.
  const running = options.limit(async () => {
    const { entryUrl } = (await compiling).bundle;
    const job = { entryUrl, chaptersDir, runsDir, eventsPath: join(dir, "events"), postgresUrl };
    return runProcess(job, options);
  });
  const [compiled, outcome] = await Promise.all([compiling, running]);

  const hide = pathHider([[join(dir, "runs"), "runs"], [dir, "scratch"], ...options.pathNames]);
  for (const event of outcome.events) {
    if (event.type === "input") track(event.path, event.hash);
    if (event.type === "output") event.output = hide(event.output);
  }
  return { ...outcome, ...compiled, inputs, runsDir };
}

async function compile(
  module: ChapterModule,
  dir: string,
  track: Track,
): Promise<Pick<Recording, "marked" | "bundle">> {
  const marked = await markClaims(module);
  return { marked, bundle: await bundleChapter(withMarks(module, marked), dir, track) };
}

/** The module as it runs. */
export function withMarks(module: ChapterModule, { code, unmark }: MarkedCode): ChapterModule {
  return { ...module, code, locate: (at) => module.locate(unmark(at)) };
}
