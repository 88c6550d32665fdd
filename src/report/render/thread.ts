// Vega and Shiki load and work in threads of their own, while this one bundles and runs chapters.
import { fileURLToPath, pathToFileURL } from "node:url";
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import { createBirpc } from "birpc";
import { baseOptions, esbuild } from "../compile/esbuild.ts";
import { installedPackages } from "../compile/plugins.ts";
import { prebuiltVega } from "./prebuilt-vega.ts";

// The threads run much code, each part for a short time. Optimising it takes more CPU time than it
// saves, so V8 is told to optimise only what runs for long. The second flag exists only in Node 20.
setFlagsFromString("--liftoff-only");
if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=1000000");

export type Work<Input> = (input: Input, maxSeconds: number) => Promise<string>;

export interface Thread<Input> {
  /** Loads the module ahead of its first use. A failure shows at that use. */
  start(): void;
  run: Work<Input>;
}

/** A thread for the function that a module exports under this name. It starts when first needed. */
export function threadFor<Input>(module: URL, name: string): Thread<Input> {
  let started: Promise<Work<Input>> | undefined;
  const work = (): Promise<Work<Input>> => {
    started ??= startThread(fileURLToPath(module), name, () => {
      started = undefined;
    });
    return started;
  };
  return {
    start: () => void work().catch(() => {}),
    run: async (input, maxSeconds) => (await work())(input, maxSeconds),
  };
}

async function startThread<Input>(
  path: string,
  name: string,
  onEnd: () => void,
): Promise<Work<Input>> {
  // Bundled, so that the thread needs no TypeScript loader, which triples the cost of each import.
  const { outputFiles } = await esbuild.build({
    ...baseOptions,
    stdin: {
      contents: `import { parentPort as port } from "node:worker_threads";
        import { createBirpc } from "birpc";
        import { ${name} as work } from ${JSON.stringify(path)};
        createBirpc({ work }, { post: (it) => port.postMessage(it), on: (it) => port.on("message", it) });`,
      resolveDir: baseOptions.absWorkingDir,
    },
    format: "esm",
    platform: "node",
    define: { "import.meta.url": JSON.stringify(pathToFileURL(path)) },
    plugins: [prebuiltVega, installedPackages],
  });
  const source = encodeURIComponent(outputFiles[0]?.text ?? "");
  const worker = new Worker(new URL(`data:text/javascript,${source}`), { execArgv: [] });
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
