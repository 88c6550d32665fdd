import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import type { Recording } from "../execute/record-chapter.ts";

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
