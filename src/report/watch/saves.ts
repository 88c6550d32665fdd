import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";
import { watch } from "chokidar";
import { attempt } from "../../common/errors.ts";
import { isOwnSource, sourceDir } from "../../common/sources.js";
import { isInside } from "../base/paths.ts";
import type { ChapterError } from "../base/problem.ts";
import { hashInput } from "../results/inputs.ts";
import { isCode, isScratch, stampOf } from "./folder-changes.ts";

const pollMs = 100;

interface SaveWatcher {
  /** Also watches this file, wherever it is and even if it does not exist yet. */
  addInput(path: string): void;
  close(): Promise<void>;
}

/**
 * Calls `onSave` for a chapter, code or an input, and `onOtherChange` for other files in the
 * folder.
 */
export async function watchSaves(
  chaptersDir: string,
  onSave: (path: string) => void,
  onOtherChange: () => void,
  onError: (error: unknown) => void,
): Promise<SaveWatcher> {
  const hashes = new Map<string, string>();
  const watcher = watch([chaptersDir, sourceDir], {
    ignoreInitial: true,
    ignored: (path) =>
      /(^|[\\/])(node_modules|\.git)$/.test(relative(chaptersDir, path)) &&
      isInside(chaptersDir, path),
    // Many editors empty a file before they fill it.
    awaitWriteFinish: { stabilityThreshold: 30, pollInterval: 10 },
  });
  function onChange(path: string): void {
    const isChapter = dirname(path) === chaptersDir && /\.md$/i.test(path);
    const matters = isInside(sourceDir, path) ? isOwnSource(path) : isChapter || isCode(path);
    if (!matters && !hashes.has(path)) {
      if (isInside(chaptersDir, path) && !isScratch(basename(path))) onOtherChange();
      return;
    }
    const hash = hashInput(path);
    if (hash === hashes.get(path)) return;
    hashes.set(path, hash);
    onSave(path);
  }
  watcher.on("error", onError).on("all", (event, path) => event.endsWith("Dir") || onChange(path));
  await once(watcher, "ready");
  // Inputs outside the folder are polled. A new watcher would start late, and could miss a save.
  const elsewhere = new Map<string, string>();
  const polling = setInterval(() => {
    for (const [path, stamp] of elsewhere) {
      elsewhere.set(path, stampAt(path));
      if (elsewhere.get(path) !== stamp) onChange(path);
    }
  }, pollMs);
  return {
    addInput(path) {
      if (hashes.has(path)) return;
      if (!isInside(chaptersDir, path)) elsewhere.set(path, stampAt(path));
      hashes.set(path, hashInput(path));
    },
    close() {
      clearInterval(polling);
      return watcher.close();
    },
  };
}

function stampAt(path: string): string {
  return stampOf(attempt(() => statSync(path)));
}

/** The files whose creation might repair a failed import. Both compilers quote its name. */
export function missingFiles({ problems }: ChapterError): string[] {
  return problems
    .flatMap(({ at, message }) =>
      Array.from(message.matchAll(/(["'])(\.\.?\/.+?)\1/g), ([, , name = ""]) =>
        resolve(dirname(at.path), name),
      ),
    )
    .flatMap((path) => [path, path.replace(/js$/, "ts"), `${path}.ts`, `${path}.js`])
    .filter((path) => !existsSync(path));
}
