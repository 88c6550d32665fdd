import { lstatSync, readFileSync, renameSync, rmSync, type Stats, writeFileSync } from "node:fs";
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

/** What stands at `name` in `dir`, if anything does. Of a symbolic link, the link itself. */
export function statsAt(dir: string, name: string): Stats | undefined {
  return lstatSync(join(dir, name), { throwIfNoEntry: false });
}

/** The first folder above `name` that is missing, a file or a link, or else `name` itself. */
export function firstStop(dir: string, name: string): string {
  const parts = name.split("/");
  const routes = parts.map((_, index) => parts.slice(0, index + 1).join("/"));
  return routes.find((route) => !statsAt(dir, route)?.isDirectory()) ?? name;
}

/** Whether `name` is a regular file in `dir` that is reached through no symbolic link. */
export function isPlainFile(dir: string, name: string): boolean {
  if (name.split("/").some((part) => /^\.{0,2}$|[\\\0]/.test(part))) return false;
  return firstStop(dir, name) === name && Boolean(statsAt(dir, name)?.isFile());
}

export function readLedger(dir: string): Entry[] {
  const path = join(dir, ledgerName);
  if (!statsAt(dir, ledgerName)) return [];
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
