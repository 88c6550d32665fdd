import { join } from "node:path";
import type { Metafile } from "esbuild";
import { sourceDir } from "../package-info.ts";
import { isInside } from "../paths.ts";
import type { ChapterModule } from "./chapter-module.ts";
import { bundledFiles } from "./esbuild.ts";

/** The globals that open a connection, and those through which code can get any other. */
const waysOut =
  /\b(fetch|WebSocket|EventSource|process|global|globalThis|require|eval|Function|constructor)\b|\bimport\s*\(/;

/**
 * For a chapter that imports no package and no module of Node. It answers no only for cells that
 * import nothing but the notebook and name none of these globals. A mistaken yes only slows the start.
 */
export function mayUseNetwork({ path, code }: ChapterModule, metafile: Metafile): boolean {
  const isOffline = (file: string): boolean =>
    file === path ||
    isInside(join(sourceDir, "notebook"), file) ||
    isInside(join(sourceDir, "common"), file);
  return waysOut.test(code) || !bundledFiles(metafile).every(isOffline);
}
