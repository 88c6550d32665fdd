import type { Chapter } from "../../read/chapter.ts";

/** A chapter's number and part. */
export interface Standing {
  /** Such as "3", or "B" for an appendix. Absent for a front page. */
  number?: string;
  /** Such as "Chapter 3" or "Appendix B". */
  name?: string;
  /** The title of the part that starts here, such as "Part 2: Do". */
  part?: string;
}

export function standingOf(chapter: Chapter, chapters: readonly Chapter[]): Standing {
  const upToHere = chapters.slice(0, chapters.findIndex(({ name }) => name === chapter.name) + 1);
  const firstAppendix = upToHere.findIndex(({ frontMatter }) => frontMatter?.appendix);
  const { part } = chapter.frontMatter ?? {};
  if (firstAppendix >= 0) {
    const index = upToHere.length - 1 - firstAppendix;
    const number = letters(index);
    return { number, name: `Appendix ${number}`, part: part ?? (index ? undefined : "Appendices") };
  }
  const parts = upToHere.filter(({ frontMatter }) => frontMatter?.part).length;
  const number = chapter.number?.toString();
  return { number, name: number && `Chapter ${number}`, part: part && `Part ${parts}: ${part}` };
}

/** A to Z, then AA. */
function letters(index: number): string {
  const last = String.fromCharCode(65 + (index % 26));
  return index < 26 ? last : letters(Math.floor(index / 26) - 1) + last;
}
