import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { sourceDir } from "../../common/sources.js";
import { isInside } from "../base/paths.ts";
import type { Place, Position } from "../base/problem.ts";
import type { Bundle } from "./bundle.ts";
import type { ChapterModule } from "./chapter-module.ts";

export interface StackOrigin {
  /** The innermost frame that lies in the chapter. */
  at?: Place;
  /** A deeper frame in one of the author's own files. */
  helper?: Place;
}

/** Source maps are read here, on a failure, so that a chapter that passes never pays for them. */
export function traceStack(stack: string, bundle: Bundle, module: ChapterModule): StackOrigin {
  let helper: Place | undefined;
  for (const [, url = "", line, column] of stack.matchAll(
    /^\s+at .*?(file:.+):(\d+):(\d+)\)?$/gm,
  )) {
    const map = bundle.sourceMaps.get(url);
    if (!map) continue;
    const entry = map().findEntry(Number(line) - 1, Number(column) - 1);
    if (!("originalSource" in entry)) continue;
    const source = new URL(entry.originalSource, url);
    if (source.protocol !== "file:") continue;
    const path = fileURLToPath(source);
    const at = { line: entry.originalLine + 1, column: entry.originalColumn + 1 };
    if (path === module.path) return { at: module.locate(at), helper };
    if (!isInside(sourceDir, path)) helper ??= placeInFile(path, at);
  }
  return { helper };
}

export function placeInFile(path: string, at: Position): Place {
  const lines = existsSync(path) ? readFileSync(path, "utf8").split(/\r?\n/) : [];
  return { path, ...at, text: lines[at.line - 1] ?? "" };
}
