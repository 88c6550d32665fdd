// TypeScript's checker is a process of its own, and its client waits for ever if that one dies.
import type { ChildProcess } from "node:child_process";
import { API } from "typescript/async";
import { packageDir } from "../../common/sources.js";
import { ChapterError } from "../base/problem.ts";
import { toolLimitSeconds } from "../base/tasks.ts";

export interface CheckerOptions {
  chaptersDir: string;
  timeoutSeconds: number;
  signal?: AbortSignal;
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
  const over = new AbortController();
  const seconds = toolLimitSeconds(timeoutSeconds);
  const stopped = new Promise<never>((_, reject) => {
    const fail = (message: string): void =>
      reject(new ChapterError([{ at: { path: chaptersDir }, message }]));
    checker.on("exit", (code, killedBy) =>
      fail(`The type checker ended early (${killedBy ?? `exit code ${code}`}). Try again.`),
    );
    const tooLong = `Checking the types took more than ${seconds} s. --timeout allows more.`;
    const timer = setTimeout(fail, seconds * 1000, tooLong);
    over.signal.addEventListener("abort", () => clearTimeout(timer));
    signal?.addEventListener("abort", () => reject(signal.reason), { signal: over.signal });
    signal?.throwIfAborted();
  });
  try {
    // If the checker has died, report that, and not the failed write.
    const used = use(api).catch((error) =>
      error.code === writeFailedCode ? stopped : Promise.reject(error),
    );
    await Promise.race([stopped, used]);
  } finally {
    over.abort();
    // Not api.close(), which asks the checker first, and would wait for a busy or dead one.
    await client.close();
    checker.kill("SIGKILL");
  }
}
