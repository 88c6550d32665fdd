// A chapter opens a database by its name, and not through file(), so the build never hears of it.
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Recording } from "../execute/record-chapter.ts";

export interface PastRun {
  code: string;
  recording: Recording;
  endedAt: number;
}

/** The chapters whose runs may have read a file that has changed since. */
export function readersOf(path: string, runs: ReadonlyMap<string, PastRun>): string[] {
  const name = basename(path).replace(/-(wal|journal)$/, "");
  let readers = [...runs].filter(([, run]) => sourcesOf(run).some((code) => code.includes(name)));
  if (readers.length === 0 && /\.(db|sqlite)3?$/i.test(name)) {
    readers = [...runs].filter(([, run]) => sourcesOf(run).some((code) => /sqlite/i.test(code)));
  }
  // What changed while one of them ran is taken for its own work, or it would run for ever.
  const changedAt = timeOfChange(path);
  if (readers.some(([, { endedAt }]) => changedAt <= endedAt + 1)) return [];
  return readers.map(([chapterPath]) => chapterPath);
}

function sourcesOf({ code, recording }: PastRun): string[] {
  const imported = [...recording.inputs.keys()].filter((path) => /\.([cm]?[jt]s|json)$/.test(path));
  return [code, ...imported.filter(existsSync).map((path) => readFileSync(path, "utf8"))];
}

/** A file that is gone has left its time on the folder. */
function timeOfChange(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? timeOfChange(dirname(path));
}
