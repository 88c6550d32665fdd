import { sha256 } from "../../common/sha256.ts";
import type { Chapter } from "../read/chapter.ts";

/** An id made from a name and not from a position, so that an edit elsewhere does not change it. */
export function stableId(chapter: Chapter, kind: string, name: string): string {
  return `${chapter.id}.${kind}.${sha256(name).slice(0, 10)}`;
}
