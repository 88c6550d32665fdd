import { existsSync, readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { basename, join } from "node:path";
import { attempt } from "../../common/errors.ts";
import type { Recording } from "../execute/record-chapter.ts";

// A chapter may open a file without file(), such as a database. The build does not track those.

/** The temporary files of editors, and SQLite's -shm file, which changes even on a read. */
export const isScratch = (name: string): boolean => /^[.#]|(~|-shm)$/.test(name);

/** Tells which files in the chapters folder, other than the chapters, have changed. */
export class FolderChanges {
  readonly #dir: string;
  #stamps: Map<string, string> = new Map();

  constructor(chaptersDir: string) {
    this.#dir = chaptersDir;
  }

  /** The files that were written, made or removed since the last call. */
  take(): string[] {
    const before = this.#stamps;
    const now = new Map(stampsBelow(this.#dir, []));
    this.#stamps = now;
    const paths = new Set([...before.keys(), ...now.keys()]);
    return [...paths].filter((path) => before.get(path) !== now.get(path));
  }
}

export function stampOf(stats: Stats | undefined): string {
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}

/** `above` holds the folders on the way here, since a link may lead back to one. */
function stampsBelow(dir: string, above: number[]): [path: string, stamp: string][] {
  return (attempt(() => readdirSync(dir)) ?? []).flatMap((name): [string, string][] => {
    const isChapter = above.length === 0 && /\.md$/i.test(name);
    if (isChapter || isScratch(name) || name === "node_modules") return [];
    const path = join(dir, name);
    const stats = attempt(() => statSync(path));
    // Merely reading a database makes an empty write-ahead log.
    if (!stats || (name.endsWith("-wal") && stats.size === 0)) return [];
    if (!stats.isDirectory()) return [[path, stampOf(stats)]];
    return above.includes(stats.ino) ? [] : stampsBelow(path, [...above, stats.ino]);
  });
}

export interface PastRun {
  code: string;
  recording: Recording;
}

export const isCode = (path: string): boolean => /\.([cm]?[jt]s|css)$/.test(path);

/**
 * Whether a run may have read one of these files without file(). A package or a module of Node can
 * open any file. We assume that code among the report's `inputs` is only imported, unless the run's
 * source has its name.
 */
export function mayHaveRead(
  { code, recording }: PastRun,
  paths: string[],
  inputs: ReadonlySet<string>,
): boolean {
  if (paths.length === 0) return false;
  const isImported = (path: string): boolean => isCode(path) && inputs.has(path);
  if (recording.bundle.importsExternal && !paths.every(isImported)) return true;
  const imported = [...recording.inputs.keys()].filter(isCode).filter(existsSync);
  const sources = [code, ...imported.map((path) => readFileSync(path, "utf8"))];
  // Its own inputs are compared by their contents instead.
  const untracked = paths.filter((path) => !recording.inputs.has(path));
  return untracked.some((path) => sources.some((source) => source.includes(basename(path))));
}
