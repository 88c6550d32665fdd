import { readdirSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../../common/errors.ts";

// A chapter may open a file without file(), such as a database. The build does not track those.

/** The temporary files of editors, and SQLite's -shm file, which changes even on a read. */
export const isScratch = (name: string): boolean => /^[.#]|(~|-shm)$/.test(name);

export const isCode = (path: string): boolean => /\.([cm]?[jt]s|css)$/.test(path);

/** Returns a function that lists the files written, made or removed since its last call, except chapters. */
export function folderChanges(chaptersDir: string): () => string[] {
  let stamps = new Map<string, string>();
  return () => {
    const before = stamps;
    stamps = new Map(stampsBelow(chaptersDir, []));
    const paths = new Set([...before.keys(), ...stamps.keys()]);
    return [...paths].filter((path) => before.get(path) !== stamps.get(path));
  };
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
