import type { Chapter } from "../read/chapter.ts";
import { sha256 } from "../results/hash.ts";

/** An id that comes from a thing's name and not from its place, so an edit elsewhere keeps it. */
export function stableId(chapter: Chapter, kind: string, name: string): string {
  return `${chapter.id}.${kind}.${sha256(name).slice(0, 10)}`;
}
