import { join } from "node:path";
import { type Child, startChild } from "../../common/processes/child.ts";
import { temporaryFolder } from "../../common/processes/janitor.ts";
import { compiledDir } from "../../common/sources.js";

/** A build's scratch folder, with the program that runs a chapter. */
export interface Workspace {
  /** A new process, which waits for one job on its standard input. */
  startRunner(): Child;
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
  let count = 0;
  const freshPath = (): string => join(folder.path, String(++count));
  return work({ startRunner, freshPath }).finally(folder.remove);
}

function startRunner(): Child {
  return startChild(process.execPath, [...nodeFlags, join(compiledDir, "runner.cjs")], {
    env: { ...process.env, ...fixedEnvironment },
    stdio: ["pipe", "ignore", "pipe"],
  });
}
