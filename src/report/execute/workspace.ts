import { readdirSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import pLimit, { type LimitFunction } from "p-limit";
import { type Child, startChild } from "../../common/processes/child.ts";
import { temporaryFolder } from "../../common/processes/janitor.ts";
import { compiledDir } from "../../common/sources.js";

// A chapter's dates and numbers must not follow the machine's time zone and locale.
const fixedEnvironment = { TZ: "UTC", LC_ALL: "C.UTF-8", FORCE_COLOR: undefined };
const nodeFlags = [
  "--no-warnings",
  // Lets import.meta.resolve start from a bundled file's true place.
  "--experimental-import-meta-resolve",
  // Chapters already fill the cores. V8's usual four background threads would only slow them.
  "--v8-pool-size=1",
];

/** A build's scratch folder, and the processes that run its chapters. */
export class Workspace {
  /** One chapter more than the cores, so that a chapter that waits leaves none of them idle. */
  readonly inTurn: LimitFunction = pLimit(availableParallelism() + 1);
  readonly #folder = temporaryFolder();
  /** The cases' files, laid out as in `runs/`. The first case makes it. */
  readonly runsDir: string = join(this.#folder.path, "runs");
  #count = 0;
  #spare?: Child;

  /** A path in the scratch folder that nothing has used. */
  freshPath(): string {
    return join(this.#folder.path, String(++this.#count));
  }

  /** Removes all scratch files. */
  clear(): void {
    const { path } = this.#folder;
    for (const name of readdirSync(path))
      rmSync(join(path, name), { recursive: true, force: true });
  }

  /** Starts the next chapter's process ahead of time, so that a save need not wait for Node to start. */
  prepareRunner(): Child {
    this.#spare = this.takeRunner();
    return this.#spare;
  }

  /** An unused process, which waits for one job on its standard input. */
  takeRunner(): Child {
    const spare = this.#spare;
    this.#spare = undefined;
    if (spare?.process.exitCode === null && spare.process.signalCode === null) return spare;
    return startChild(process.execPath, [...nodeFlags, join(compiledDir, "runner.cjs")], {
      env: { ...process.env, ...fixedEnvironment },
      stdio: ["pipe", "ignore", "pipe"],
    });
  }

  async close(): Promise<void> {
    await this.#spare?.kill();
    this.#folder.remove();
  }
}

export async function withWorkspace<T>(work: (workspace: Workspace) => Promise<T>): Promise<T> {
  const workspace = new Workspace();
  return work(workspace).finally(() => workspace.close());
}
