import { accessSync, constants, existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { UsageError } from "../../common/errors.ts";
import { displayPath } from "../base/problem.ts";

/** Fails early, without making anything, if a folder could not be made or written to. */
export function requireWritable(dir: string): void {
  let existing = dir;
  while (!existsSync(existing)) existing = dirname(existing);
  if (!statSync(existing).isDirectory()) {
    throw new UsageError(
      `Cannot write to ${displayPath(dir)}: ${displayPath(existing)} is a file.`,
    );
  }
  accessSync(existing, constants.W_OK);
}

/** Makes a folder and returns its real path, so that two names for one folder compare equal. */
export function makeFolder(dir: string): string {
  // Not "recursive", which never returns in some virtual file systems.
  if (!existsSync(dirname(dir))) makeFolder(dirname(dir));
  try {
    mkdirSync(dir);
  } catch (error) {
    if (!existsSync(dir)) throw error;
  }
  return realpathSync(dir);
}

/** Names the folder in a system error, since that of a full disk names no file. */
export function writingTo<T>(dir: string, work: Promise<T>): Promise<T> {
  return work.catch((error) => {
    if (!("syscall" in Object(error)) || error.path) throw error;
    throw new UsageError(`Cannot write to ${displayPath(dir)}: ${error.message}`);
  });
}
