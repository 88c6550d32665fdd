// The one rule for folders that we share with the user: we replace or remove a file only if we
// wrote it and it is unchanged, and never through a symbolic link. The caller holds the lock.

import { copyFileSync, existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import { UsageError } from "./errors.ts";
import {
  type Entry,
  firstStop,
  hashFile,
  isPlainFile,
  readLedger,
  statsAt,
  swapIn,
  writeLedger,
} from "./file-ledger.ts";
import { withSqliteSidecars } from "./sqlite.ts";
import { firstFew } from "./wording.ts";

const maxNamed = 10;

/** Notes as ours those of these files that were just written in `dir`. Names are relative, with "/". */
export function recordOwnFiles(dir: string, names: readonly string[]): void {
  const written = names.filter((name) => isPlainFile(dir, name));
  const others = readLedger(dir).filter(([name]) => !written.includes(name));
  writeLedger(dir, [...others, ...written.map((name): Entry => [name, hashFile(join(dir, name))])]);
}

/** Removes our unchanged files, and the folders that they leave empty. */
export function removeOwnFiles(dir: string): void {
  for (const name of unchangedFiles(dir)) remove(dir, name);
  writeLedger(dir, []);
}

/**
 * Removes the unchanged files of these `owners` whose names start with `prefix`, and copies in the
 * `staged` files (from name to the path of the source). If a file of the user or of other owners is
 * in their way, it throws before it changes anything.
 */
export function replaceOwnFiles(
  dir: string,
  staged: ReadonlyMap<string, string>,
  owners: readonly string[],
  prefix: string = "",
): void {
  const listed = readLedger(dir);
  const added = [...staged].map(([name, source]): Entry => [name, hashFile(source), ...owners]);
  function isOutdated([name, , ...named]: Entry): boolean {
    if (!name.startsWith(prefix) && !staged.has(name)) return false;
    if (named.some((owner) => owners.includes(owner))) return true;
    // An owner is a report's folder. If all are gone, as after a move, we may replace its files.
    return staged.has(name) && !named.some((owner) => existsSync(resolve(dir, owner)));
  }
  const kept = listed.filter((entry) => !isOutdated(entry));
  // Two reports may have written the same file. It stays until neither lists it.
  const stillListed = new Set(kept.map(([name, hash]) => hash + name));
  const dropped = listed.filter(([name, hash]) => !stillListed.has(hash + name));
  // A file that equals its replacement loses nothing, whoever wrote it.
  const removable = unchangedFiles(dir, [...dropped, ...added]);
  const stops = new Set([...staged.keys()].map((name) => firstStop(dir, name)));
  const obstacles = [...stops].filter((name) => statsAt(dir, name) && !removable.has(name));
  if (obstacles.length > 0) refuse(dir, obstacles);

  // They are listed before they are copied, so that after a kill the next run knows them as ours.
  writeLedger(dir, [...listed, ...added]);
  for (const name of removable) remove(dir, name);
  for (const [name, source] of staged) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    swapIn(dir, join(dir, name), (scratch) => copyFileSync(source, scratch));
  }
  writeLedger(dir, [...kept, ...added]);
}

export function unchangedFiles(dir: string, entries: Entry[] = readLedger(dir)): Set<string> {
  const same = new Set(
    entries
      .filter(([name, hash]) => isPlainFile(dir, name) && hashFile(join(dir, name)) === hash)
      .map(([name]) => name),
  );
  // An edit to a database may be only in its WAL or journal file so far.
  const hasEdits = (log: string): boolean => !same.has(log) && Boolean(statsAt(dir, log)?.size);
  return new Set(
    [...same].filter((name) => !hasEdits(`${name}-wal`) && !hasEdits(`${name}-journal`)),
  );
}

function remove(dir: string, name: string): void {
  // An old journal would corrupt a new database of that name.
  for (const file of withSqliteSidecars(name)) {
    if (isPlainFile(dir, file)) rmSync(join(dir, file));
  }
  for (let folder = posix.dirname(name); folder !== "."; folder = posix.dirname(folder)) {
    const path = join(dir, folder);
    if (!statsAt(dir, folder) || readdirSync(path).length > 0) break;
    rmdirSync(path);
  }
}

function refuse(dir: string, names: string[]): never {
  const lines = firstFew(names, maxNamed, (name) => join(dir, name));
  throw new UsageError(
    [
      "Nothing was written, because it would replace files of another report or of an old release, or files that you have made or changed:",
      ...lines.map((line) => `  ${line}`),
      "Move or delete them, or choose another folder with --runs.",
    ].join("\n"),
  );
}
