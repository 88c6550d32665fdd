// Not proper-lockfile: it cannot tell that an owner has died, and it installs signal handlers,
// which would keep Ctrl-C from ending a protocol that loops.
import { lstatSync, readFileSync, rmSync, utimes, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cleanUpIfKilled } from "./processes/janitor.ts";

/**
 * An owner keeps touching its lock file. Its process id alone is no proof, since ids are reused.
 */
const staleAfterMs = 20_000;

/** Takes a lock file, unless a running process has it. Returns the function that releases it. */
export function tryLock(path: string): (() => void) | undefined {
  try {
    writeFileSync(path, String(process.pid), { flag: "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    if (!isAbandoned(path)) return undefined;
    rmSync(path, { force: true });
    return tryLock(path);
  }
  const refresh = (): void => utimes(path, new Date(), new Date(), () => {});
  const timer = setInterval(refresh, staleAfterMs / 4).unref();
  return () => {
    clearInterval(timer);
    rmSync(path, { force: true });
  };
}

function isAbandoned(path: string): boolean {
  try {
    if (Math.abs(Date.now() - lstatSync(path).mtimeMs) > staleAfterMs) return true;
    return !process.kill(Number(readFileSync(path, "utf8")), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

/** Runs `work` while no other process has locked any of these folders, which must exist. */
export async function withLocks<T>(dirs: string[], work: () => T): Promise<T> {
  // In one order, so that two processes cannot each wait for the other.
  const [dir, ...rest] = [...new Set(dirs)].sort();
  if (dir === undefined) return work();
  const path = join(dir, ".lost-reply.lock");
  let unlock = tryLock(path);
  for (; !unlock; unlock = tryLock(path)) await sleep(25);
  const release = cleanUpIfKilled({ remove: [path] });
  try {
    return await withLocks(rest, work);
  } finally {
    release();
    unlock();
  }
}
