// TypeScript's checker is a process of its own, and its client waits for ever if that one dies.
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { API } from "typescript/async";
import { packageDir } from "../../common/sources.js";
import { fail } from "../base/problem.ts";
import { toolLimitSeconds } from "../base/tasks.ts";

export interface CheckerOptions {
  chaptersDir: string;
  timeoutSeconds: number;
  signal?: AbortSignal;
  /** Whether src/ has changed since it was compiled, as it may under `watch`. */
  hasOwnEdits?: boolean;
  /** Hears of each file of the author's that the chapters import, even if only for its types. */
  onChecked?(path: string): void;
}

/** A part of the API that TypeScript does not publish. A test kills the process to guard it. */
interface Client {
  process: ChildProcess;
  connect(): Promise<void>;
  close(): Promise<void>;
}

const writeFailedCode = -32099;

/** Settles when `use` does, or the checker dies, or time is up, or the signal comes. */
export async function withTypeChecker(
  { chaptersDir, timeoutSeconds, signal }: CheckerOptions,
  use: (api: API) => Promise<void>,
): Promise<void> {
  const api = new API({ cwd: packageDir });
  const { client } = api as unknown as { client: Client };
  await client.connect();
  const checker = client.process;
  const seconds = toolLimitSeconds(timeoutSeconds);
  const late = AbortSignal.timeout(seconds * 1000);
  async function stop(): Promise<never> {
    const ending = once(checker, "exit", { signal: AbortSignal.any([late, signal ?? late]) });
    const [code, killedBy] = await ending.catch(() => []);
    signal?.throwIfAborted();
    const message = late.aborted
      ? `Checking the types took more than ${seconds} s. --timeout allows more.`
      : `The type checker ended early (${killedBy ?? `exit code ${code}`}). Try again.`;
    fail({ path: chaptersDir }, message);
  }
  const stopped = stop();
  try {
    // If the checker has died, report that, and not the failed write.
    const used = use(api).catch((error) =>
      error.code === writeFailedCode ? stopped : Promise.reject(error),
    );
    await Promise.race([stopped, used]);
  } finally {
    // Not api.close(), which asks the checker first, and would wait for a busy or dead one.
    await client.close();
    checker.kill("SIGKILL");
  }
}
