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

interface Project {
  chaptersDir: string;
  /** Where `build/` and `runs/` go. */
  baseDir: string;
}

export function usesBundled(named: string | undefined): boolean {
  return named === undefined && !existsSync("chapters");
}

/** The named folder, or `./chapters`, or else the chapters that came with the package. */
export function findProject(named: string | undefined): Project {
  if (usesBundled(named)) {
    console.error("There is no ./chapters folder, so this uses the bundled chapters.");
    return { chaptersDir: join(packageDir, "chapters"), baseDir: process.cwd() };
  }
  const chaptersDir = resolve(named ?? "chapters");
  return { chaptersDir, baseDir: dirname(chaptersDir) };
}
