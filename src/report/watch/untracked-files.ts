import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import type { Recording } from "../execute/record-chapter.ts";

export interface PastRun {
  code: string;
  recording: Recording;
}

/**
 * Whether a run may have read one of these files without saying so. Any module of Node or package
 * can open data, under any name. Code that is not imported, such as a worker's, must be named.
 */
export function mayHaveRead({ code, recording }: PastRun, paths: string[]): boolean {
  if (paths.length === 0) return false;
  const isCode = (path: string): boolean => /\.([cm]?[jt]s|css)$/.test(path);
  if (recording.bundle.importsExternal && !paths.every(isCode)) return true;
  const imported = [...recording.inputs.keys()].filter(isCode).filter(existsSync);
  const sources = [code, ...imported.map((path) => readFileSync(path, "utf8"))];
  // An input is compared by its contents instead.
  const untracked = paths.filter((path) => !recording.inputs.has(path));
  return untracked.some((path) => sources.some((source) => source.includes(basename(path))));
}
