import { lstatSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tryParseJson, UsageError } from "./errors.ts";
import { sha256 } from "./sha256.ts";

/**
 * A file that we wrote: its path in the folder, with "/" between the parts, and its hash. Where
 * several reports share the folder, the `owners` say whose file it is.
 */
export type Entry = readonly [name: string, sha256: string, ...owners: string[]];

/** Holds one entry a line, as JSON. While a file is being replaced, it has two entries. */
export const ledgerName: string = ".lost-reply-files";

export function hashFile(path: string): string {
  return sha256(readFileSync(path));
}

/** Whether `name` is a regular file in `dir` that is reached through no symbolic link. */
export function isPlainFile(dir: string, name: string): boolean {
  const parts = name.split("/");
  return parts.every((part, index) => {
    if (/^\.{0,2}$|[\\\0]/.test(part)) return false;
    const stats = lstatSync(join(dir, ...parts.slice(0, index + 1)), { throwIfNoEntry: false });
    return index === parts.length - 1 ? stats?.isFile() : stats?.isDirectory();
  });
}

export function readLedger(dir: string): Entry[] {
  const path = join(dir, ledgerName);
  if (!lstatSync(path, { throwIfNoEntry: false })) return [];
  const lines = readFileSync(path, "utf8").split("\n").filter(Boolean).map(tryParseJson);
  if (lines.includes(undefined)) {
    throw new UsageError(
      `${path} is damaged, so no file in its folder is changed. Move that folder.`,
    );
  }
  // A line without a hash cannot show that its file is unchanged, so that file is the user's.
  return lines.filter(Array.isArray).map(([name, hash, ...owners]) => [`${name}`, hash, ...owners]);
}

export function writeLedger(dir: string, entries: readonly Entry[]): void {
  const path = join(dir, ledgerName);
  const lines = new Set(entries.map((entry) => `${JSON.stringify(entry)}\n`));
  if (lines.size === 0) rmSync(path, { force: true });
  else swapIn(dir, path, (scratch) => writeFileSync(scratch, [...lines].sort().join("")));
}

/** Writes a file under another name first, so that a kill or a full disk leaves no half of it. */
export function swapIn(dir: string, path: string, write: (scratch: string) => void): void {
  const scratch = join(dir, `${ledgerName}.new`);
  rmSync(scratch, { force: true });
  try {
    write(scratch);
    renameSync(scratch, path);
  } finally {
    rmSync(scratch, { force: true });
  }
}
