import { resolve } from "node:path";
import { hashContent, missingHash, readBytes, requireUtf8 } from "./read-file.ts";
import { extractRegion, parseRegionTarget } from "./regions.ts";
import { session } from "./session.ts";

/** Reads a file beside the chapter, as UTF-8 text with "\n" line ends, and tracks it as an input. */
export function file(name: string): string;
/** Reads a file beside the chapter, byte for byte, and tracks it as an input. */
export function file(name: string, as: "bytes"): Buffer;
export function file(name: string, as?: "bytes"): string | Buffer {
  const path = resolve(session().chaptersDir, name);
  let bytes: Buffer | undefined;
  try {
    bytes = readBytes(path, name);
  } finally {
    session().track(path, bytes ? hashContent(bytes) : missingHash);
  }
  return as === "bytes" ? bytes : requireUtf8(bytes, name);
}

/** The text that a fence with `include=path#name` would show. */
export function region(target: string): string {
  const parsed = parseRegionTarget(target);
  return extractRegion(file(parsed.path), parsed);
}
