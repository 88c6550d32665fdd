import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { adviceAfterAbort } from "../../common/sqlite.ts";
import { type PathNames, pathHider } from "../base/machine-paths.ts";
import { type Bundle, bundleChapter } from "../compile/bundle.ts";
import type { ChapterModule } from "../compile/chapter-module.ts";
import { type MarkedCode, markClaims, withMarks } from "../compile/mark-claims.ts";
import { stemOf } from "../read/list-chapters.ts";
import { type Inputs, trackInto } from "../results/inputs.ts";
import type { Job, RunEvent } from "./events.ts";
import { hidePassword } from "./hide-password.ts";
import type { Workspace } from "./workspace.ts";

/** What a chapter's code did. Nothing in it depends on the prose, or on where a cell stands. */
export interface Recording {
  marked: MarkedCode;
  bundle: Bundle;
  events: RunEvent[];
  /** Why the process ended, in case it could not say so itself. `where` is what was running. */
  ending(where: string): string;
  /** The files that the code imported or read. */
  inputs: Inputs;
}

export interface RecordOptions {
  workspace: Workspace;
  timeoutSeconds: number;
  signal: AbortSignal;
  chaptersDir: string;
  pathNames: PathNames;
  postgresUrl?: string;
  onInput?(path: string): void;
}

export async function recordChapter(
  module: ChapterModule,
  options: RecordOptions,
): Promise<Recording> {
  const { workspace, chaptersDir, postgresUrl, signal } = options;
  signal.throwIfAborted();
  const inputs: Inputs = new Map();
  const track = trackInto(inputs, options.onInput);
  const dir = workspace.freshPath();
  const runsDir = join(workspace.runsDir, stemOf(module.chapter.name));
  const eventsPath = join(dir, "events");

  const marked = markClaims(module.code);
  const bundling = bundleChapter(withMarks(module, marked), join(dir, "bundle"), track);
  // It takes its place in the queue at once, so that chapters start in the order of the report.
  const running = workspace.inTurn(async () => {
    const { entryUrl } = await bundling;
    return runProcess({ entryUrl, chaptersDir, runsDir, eventsPath, postgresUrl }, options);
  });
  const [bundle, ending] = await Promise.all([bundling, running]);

  const lines = existsSync(eventsPath) ? readFileSync(eventsPath, "utf8").split("\n") : [];
  // What follows the last newline is nothing, or a line that a kill cut short.
  const events = lines.slice(0, -1).map((line) => JSON.parse(line) as RunEvent);
  const hide = pathHider([[workspace.runsDir, "runs"], [dir, "scratch"], ...options.pathNames]);
  for (const event of events) {
    if (event.type === "input") track(event.path, event.hash);
    if (event.type === "output") event.output = hide(event.output);
  }
  return { marked, bundle, events, ending, inputs };
}

/** Runs a job in a process group of its own, and leaves nothing of that group running. */
async function runProcess(
  job: Job,
  { workspace, timeoutSeconds, signal }: RecordOptions,
): Promise<Recording["ending"]> {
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
  const how = (killedBy ?? `exit code ${code}`) + (cause ? `; ${cause}` : "");
  return (where) =>
    timedOut
      ? `The chapter timed out in ${where}: it ran for more than ${timeoutSeconds} s. --timeout sets the limit.`
      : `The chapter's process ended in ${where} before it had finished (${how}).`;
}
