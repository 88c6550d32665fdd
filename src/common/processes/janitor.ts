// The janitor is a process that outlives this one by a moment, to clean up after a kill.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Writable } from "node:stream";
import { janitorArguments } from "./janitor-arguments.ts";

/** What must still happen if this process dies. Paths are absolute. */
export interface Duty {
  /** A process group to end. */
  readonly group?: number;
  /** Moves to complete, as pairs of from and to. */
  readonly renames?: [string, string][];
  readonly remove?: string[];
  /** A statement to run on a server. */
  readonly postgres?: { readonly url: string; readonly sql: string };
}

let janitor: Writable | undefined;
let lastId = 0;

/** Gives the janitor a duty. Returns the function that cancels it. */
export function cleanUpIfKilled(duty: Duty): () => void {
  janitor ??= startJanitor();
  const id = ++lastId;
  janitor.write(`${JSON.stringify([id, duty])}\n`);
  return () => janitor?.write(`[${id}]\n`);
}

function startJanitor(): Writable {
  // Detached, so that a signal for our process group spares it.
  const child = spawn(process.execPath, janitorArguments, {
    cwd: dirname(process.execPath),
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    windowsHide: true,
  });
  // Without a janitor every result is still right. Only a kill leaves more behind.
  child.on("error", () => {}).unref();
  return child.stdin.on("error", () => {});
}

interface TemporaryFolder {
  readonly path: string;
  /** Close its databases first: Windows cannot remove an open file. */
  remove(): void;
}

/** A new folder that is removed when this process ends, at the latest. */
export function temporaryFolder(): TemporaryFolder {
  const path = join(realpathSync(tmpdir()), `lost-reply-${randomBytes(6).toString("hex")}`);
  // The janitor is told first, so that a signal can never come between the two and leave the folder.
  const release = cleanUpIfKilled({ remove: [path] });
  mkdirSync(path, { mode: 0o700 });
  return {
    path,
    remove() {
      rmSync(path, { recursive: true, force: true, maxRetries: 5 });
      release();
    },
  };
}
