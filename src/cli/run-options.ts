import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { packageDir } from "../common/sources.js";
import type { RunSettings } from "../report/pipeline/generate.ts";
import { interruptSignal } from "./interrupt.ts";
import { showProgress } from "./output.ts";

export interface RunFlags {
  timeout: number;
  postgresUrl?: string;
}

const maxTimeoutSeconds = 86_400;

/** The options of every command that runs chapters. */
export function withRunOptions(command: Command): Command {
  return command
    .option("--timeout <seconds>", "the longest that one chapter may run", parseTimeout, 120)
    .option("--postgres-url <url>", "use this PostgreSQL server, not the embedded engine");
}

function parseTimeout(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= maxTimeoutSeconds) return seconds;
  throw new InvalidArgumentError(`Give a number of seconds above 0, up to ${maxTimeoutSeconds}.`);
}

export async function runSettings({
  timeout,
  postgresUrl,
}: RunFlags): Promise<RunSettings & { signal: AbortSignal }> {
  if (postgresUrl !== undefined) {
    const { checkPostgresUrl } = await import("../simulator/in-process/stores/postgres-server.ts");
    postgresUrl = await checkPostgresUrl(postgresUrl);
  }
  return {
    timeoutSeconds: timeout,
    postgresUrl,
    signal: interruptSignal(),
    onChapterDone: showProgress,
  };
}

export function usesBundled(named: string | undefined): boolean {
  return named === undefined && !existsSync("chapters");
}

/** The named folder, `./chapters`, or the bundled chapters. `build/` and `runs/` go in `baseDir`. */
export function findProject(named: string | undefined): { chaptersDir: string; baseDir: string } {
  if (usesBundled(named)) {
    console.error("There is no ./chapters folder, so this uses the bundled chapters.");
    return { chaptersDir: join(packageDir, "chapters"), baseDir: process.cwd() };
  }
  const chaptersDir = resolve(named ?? "chapters");
  return { chaptersDir, baseDir: dirname(chaptersDir) };
}
