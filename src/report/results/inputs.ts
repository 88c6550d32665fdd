import { readFileSync, statSync } from "node:fs";
import { basename, join, posix, sep } from "node:path";
import { packageName } from "../../common/package-info.ts";
import { isOwnSource, packageDir, sourceFiles } from "../../common/sources.js";
import { bytesPerMb, maxFileMb } from "../../notebook/limits.ts";
import { hashContent, missingHash } from "../../notebook/read-file.ts";
import type { PathNames } from "../base/machine-paths.ts";
import { isInside, portablePath } from "../base/paths.ts";
import { fail } from "../base/problem.ts";

/** Hashes by absolute path. */
export type Inputs = Map<string, string>;

/** Names a file that the report depends on. Call it before reading, or give the hash of what was read. */
export type Track = (path: string, hash?: string) => void;

export const ownInputPrefix: string = `${packageName}/`;

export function hashInput(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > maxFileMb * bytesPerMb) return missingHash;
  return hashContent(readFileSync(path));
}

export function hashInputs(paths: string[]): Inputs {
  return new Map(paths.map((path) => [path, hashInput(path)]));
}

export function trackInto(inputs: Inputs, onInput?: (path: string) => void): Track {
  return (path, hash) => {
    if (isOwnSource(path)) return;
    const earlier = inputs.get(path);
    if (earlier === undefined) {
      onInput?.(path);
      inputs.set(path, hash ?? hashInput(path));
    } else if (hash !== undefined && hash !== earlier) failAsChanged(path);
  };
}

/** The first file that no longer holds what one of these readers saw. */
export function changedInput(...seen: Inputs[]): string | undefined {
  const now: Inputs = new Map();
  for (const [path, hash] of seen.flatMap((inputs) => [...inputs])) {
    if (!now.has(path)) now.set(path, hashInput(path));
    if (now.get(path) !== hash) return path;
  }
  return undefined;
}

export function requireUnchanged(...seen: Inputs[]): void {
  const path = changedInput(...seen);
  if (path !== undefined) failAsChanged(path);
}

function failAsChanged(path: string): never {
  fail(
    { path },
    "This input changed while the build ran, so the report might show what it held before. " +
      "Build again. If a chapter writes this file, write it before the build, or read it with node:fs.",
  );
}

/** The compiler writes this into the bundle. It does not exist when this file runs from src/. */
declare const compiledSources: [name: string, hash: string][] | undefined;

/**
 * All of our source counts as input. These hashes are part of the running code, so a build fails
 * if the source is newer, even if another command has compiled it meanwhile.
 */
export function ownSources(): Inputs {
  if (typeof compiledSources === "undefined") return hashInputs(sourceFiles());
  return new Map(compiledSources.map(([name, hash]) => [join(packageDir, name), hash]));
}

/** A name that is the same wherever the chapters and the package are. */
export function inputName(path: string, chaptersDir: string, names: PathNames): string {
  if (isOwnSource(path)) return ownInputPrefix + portablePath(packageDir, path);
  // A package manager may put a package above, beside or below the chapters.
  const parts = path.split(sep);
  const installedAt = parts.lastIndexOf("node_modules");
  const packageRoot = parts.slice(0, installedAt + 2).join(sep);
  if (installedAt >= 0 && !isInside(packageRoot, chaptersDir))
    return parts.slice(installedAt).join("/");
  const [root, name] = names.find(([each]) => isInside(each, path)) ?? [];
  // A relative path to any other file would reveal this machine's folders.
  if (root === undefined || name === undefined) return `outside/${basename(path)}`;
  return posix.join(name, portablePath(root, path));
}
