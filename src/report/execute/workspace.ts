import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { temporaryFolder } from "../../common/processes/janitor.ts";
import { baseOptions, esbuild } from "../compile/esbuild.ts";

/** A build's scratch folder, with the program that runs a chapter. */
export interface Workspace {
  runnerPath: Promise<string>;
  /** A path in the scratch folder that nothing has used. */
  freshPath(): string;
}

export async function withWorkspace<T>(work: (workspace: Workspace) => Promise<T>): Promise<T> {
  const folder = temporaryFolder();
  const runnerPath = bundleRunner(join(folder.path, "runner.cjs"));
  // If bundling fails, the code that awaits `runnerPath` gets the error.
  const bundled = runnerPath.catch(() => {});
  let count = 0;
  try {
    return await work({ runnerPath, freshPath: () => join(folder.path, String(++count)) });
  } finally {
    await bundled;
    folder.remove();
  }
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
