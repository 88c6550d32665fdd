import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { packageDir } from "../../common/sources.js";
import type { RunSettings } from "../../report/pipeline/generate.ts";
import { interruptSignal } from "../interrupt.ts";
import { showProgress } from "../output.ts";

export interface RunFlags {
  timeout: number;
  postgresUrl?: string;
}

export async function runSettings(flags: RunFlags): Promise<RunSettings & { signal: AbortSignal }> {
  let { timeout: timeoutSeconds, postgresUrl } = flags;
  if (postgresUrl !== undefined) {
    const { checkPostgresUrl } = await import(
      "../../simulator/in-process/stores/postgres-server.ts"
    );
    postgresUrl = await checkPostgresUrl(postgresUrl);
  }
  return { timeoutSeconds, postgresUrl, signal: interruptSignal(), onChapterDone: showProgress };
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
