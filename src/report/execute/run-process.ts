import { existsSync, readFileSync } from "node:fs";
import { adviceAfterAbort } from "../../common/sqlite.ts";
import type { Job, RunEvent } from "./events.ts";
import { hidePassword } from "./hide-password.ts";
import type { Workspace } from "./workspace.ts";

export interface ProcessOptions {
  workspace: Workspace;
  timeoutSeconds: number;
  signal: AbortSignal;
}

export interface ProcessOutcome {
  events: RunEvent[];
  timedOut: boolean;
  /** How the process ended, in case it could not say so itself. */
  ending: string;
}

/** Runs a job in a process group of its own, and leaves nothing of that group running. */
export async function runProcess(
  job: Job,
  { workspace, timeoutSeconds, signal }: ProcessOptions,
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
