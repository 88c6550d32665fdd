import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Child, noCertificates, startChild } from "../../common/processes/child.ts";
import { temporaryFolder } from "../../common/processes/janitor.ts";
import { baseOptions, esbuild } from "../compile/esbuild.ts";

/** A build's scratch folder, with the program that runs a chapter. */
export interface Workspace {
  /** A new process, which waits for one job on its standard input. */
  startRunner(mayUseNetwork: boolean): Promise<Child>;
  /** A path in the scratch folder that nothing has used. */
  freshPath(): string;
}

// A chapter's dates and numbers must not follow the machine's time zone and locale.
const fixedEnvironment = { TZ: "UTC", LC_ALL: "C.UTF-8", FORCE_COLOR: undefined };
const nodeFlags = [
  "--no-warnings",
  // Lets import.meta.resolve start from a bundled file's true place.
  "--experimental-import-meta-resolve",
  // Chapters already fill the cores. V8's usual four background threads would only slow them.
  "--v8-pool-size=1",
];

export async function withWorkspace<T>(work: (workspace: Workspace) => Promise<T>): Promise<T> {
  const folder = temporaryFolder();
  const runnerPath = bundleRunner(join(folder.path, "runner.cjs"));
  // If bundling fails, the code that awaits `runnerPath` gets the error.
  const bundled = runnerPath.catch(() => {});
  let count = 0;
  try {
    return await work({
      startRunner: async (mayUseNetwork) => startRunner(await runnerPath, mayUseNetwork),
      freshPath: () => join(folder.path, String(++count)),
    });
  } finally {
    await bundled;
    folder.remove();
  }
}

function startRunner(path: string, mayUseNetwork: boolean): Child {
  return startChild(process.execPath, [...nodeFlags, path], {
    env: { ...process.env, ...fixedEnvironment, ...(mayUseNetwork ? {} : noCertificates) },
    stdio: ["pipe", "ignore", "pipe"],
  });
}

async function bundleRunner(outfile: string): Promise<string> {
  await esbuild.build({
    ...baseOptions,
    entryPoints: [fileURLToPath(new URL("./child/runner.ts", import.meta.url))],
    write: true,
    outfile,
    // It starts once for each chapter, and Node starts CommonJS sooner.
    format: "cjs",
    platform: "node",
  });
  return outfile;
}
