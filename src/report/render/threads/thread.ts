// Vega and Shiki load and work in threads of their own, while this one bundles and runs chapters.
import { resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { parentPort, Worker } from "node:worker_threads";
import { createBirpc } from "birpc";
import { compiledDir } from "../../../common/sources.js";

export type Work<Input> = (input: Input, maxSeconds: number) => Promise<string>;

export interface Thread<Input> {
  /** Loads the module ahead of its first use. A failure shows at that use. */
  start(): void;
  run: Work<Input>;
}

/** In the thread: offers its one function. */
export function serve<Input>(work: (input: Input) => Promise<string>): void {
  createBirpc(
    { work },
    {
      post: (message) => parentPort?.postMessage(message),
      on: (it) => parentPort?.on("message", it),
    },
  );
}

/** A thread for a program in dist/ that calls `serve`. It starts when first needed. */
export function threadFor<Input>(program: string): Thread<Input> {
  let started: Work<Input> | undefined;
  function work(): Work<Input> {
    started ??= startThread(resolve(compiledDir, program), () => {
      started = undefined;
    });
    return started;
  }
  return { start: work, run: (input, maxSeconds) => work()(input, maxSeconds) };
}

function startThread<Input>(path: string, onEnd: () => void): Work<Input> {
  // The threads run much code, each part for a short time. Optimising it takes more CPU time than it
  // saves, so V8 is told to optimise only what runs for long. The second flag exists only in Node 20.
  setFlagsFromString("--liftoff-only");
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=1000000");
  const worker = new Worker(path, { execArgv: [] });
  const remote = createBirpc<{ work(input: Input): Promise<string> }>(
    {},
    {
      post: (message) => worker.postMessage(message),
      on: (listener) => worker.on("message", listener),
      timeout: -1,
    },
  );
  function end(error: Error): void {
    if (remote.$closed) return;
    remote.$close(error);
    onEnd();
    void worker.terminate();
  }
  worker.on("error", end);
  worker.on("exit", (code) => end(new Error(`Its thread ended with code ${code}.`)));
  let waiting = 0;
  let limit: NodeJS.Timeout | undefined;
  // The thread does one task at a time, so each task's clock starts when the one before it ends.
  function restartClock(maxSeconds: number): void {
    clearTimeout(limit);
    if (waiting === 0) return;
    const message = `Drawing this took more than the limit of ${maxSeconds} s. Raise it with --timeout.`;
    limit = setTimeout(() => end(new Error(message)), maxSeconds * 1000);
  }
  // The thread keeps the process alive only while it has work.
  worker.unref();
  return (input, maxSeconds) => {
    if (waiting++ === 0) {
      worker.ref();
      restartClock(maxSeconds);
    }
    return remote.work(input).finally(() => {
      if (--waiting === 0) worker.unref();
      restartClock(maxSeconds);
    });
  };
}
