import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { LimitFunction } from "p-limit";
import { adviceAfterAbort } from "../../common/sqlite.ts";
import { type PathNames, pathHider } from "../base/machine-paths.ts";
import { type Bundle, bundleChapter } from "../compile/bundle.ts";
import type { ChapterModule } from "../compile/chapter-module.ts";
import { type MarkedCode, markClaims } from "../compile/mark-claims.ts";
import { stemOf } from "../read/list-chapters.ts";
import { type Inputs, trackInto } from "../results/inputs.ts";
import type { Job, RunEvent } from "./events.ts";
import { hidePassword } from "./hide-password.ts";
import type { Workspace } from "./workspace.ts";

/** What a chapter's code did. Nothing in it depends on the prose, or on where a cell stands. */
export interface Recording extends ProcessOutcome {
  marked: MarkedCode;
  bundle: Bundle;
  /** The files that the code imported or read. */
  inputs: Inputs;
  /** The chapter's folder for `runs/`, still in the scratch folder. */
  runsDir: string;
}

export interface RecordOptions {
  workspace: Workspace;
  timeoutSeconds: number;
  signal: AbortSignal;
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

  const marked = markClaims(module.code);
  const bundling = bundleChapter(withMarks(module, marked), join(dir, "bundle"), track);
  // It takes its place in the queue at once, so that chapters start in the order of the report.
  const running = options.limit(async () => {
    const { entryUrl } = await bundling;
    const job = { entryUrl, chaptersDir, runsDir, eventsPath: join(dir, "events"), postgresUrl };
    return runProcess(job, options);
  });
  const [bundle, outcome] = await Promise.all([bundling, running]);

  const hide = pathHider([[join(dir, "runs"), "runs"], [dir, "scratch"], ...options.pathNames]);
  for (const event of outcome.events) {
    if (event.type === "input") track(event.path, event.hash);
    if (event.type === "output") event.output = hide(event.output);
  }
  return { ...outcome, marked, bundle, inputs, runsDir };
}

/** The module as it runs. */
export function withMarks(module: ChapterModule, { code, unmark }: MarkedCode): ChapterModule {
  return { ...module, code, locate: (at) => module.locate(unmark(at)) };
}

interface ProcessOutcome {
  events: RunEvent[];
  timedOut: boolean;
  /** How the process ended, in case it could not say so itself. */
  ending: string;
}

/** Runs a job in a process group of its own, and leaves nothing of that group running. */
async function runProcess(
  job: Job,
  { workspace, timeoutSeconds, signal }: RecordOptions,
): Promise<ProcessOutcome> {
  signal.throwIfAborted();
  const child = workspace.takeRunner();
  child.process.stdin?.end(JSON.stringify(job));

  let timedOut = false;
  const deadline = setTimeout(() => {
    timedOut = true;
    void child.stop();
  }, timeoutSeconds * 1000);
  signal.addEventListener("abort", child.stop);
  const { code, signal: killedBy, stderr } = await child.ended;
  signal.removeEventListener("abort", child.stop);
  clearTimeout(deadline);
  signal.throwIfAborted();

  const cause =
    adviceAfterAbort(stderr) ??
    /^(FATAL ERROR|\w*Error): .*/m.exec(hidePassword(stderr, job.postgresUrl))?.[0];
  const ending = (killedBy ?? `exit code ${code}`) + (cause ? `; ${cause}` : "");
  return { events: readEvents(job.eventsPath), timedOut, ending };
}

function readEvents(path: string): RunEvent[] {
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n") : [];
  // What follows the last newline is nothing, or a line that a kill cut short.
  return lines.slice(0, -1).map((line) => JSON.parse(line) as RunEvent);
}
