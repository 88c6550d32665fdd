/** A chapter's number and part. */
export interface Standing {
  /** Such as "3", or "B" for an appendix. Absent for a front page. */
  number?: string;
  /** Such as "Chapter 3" or "Appendix B". */
  name?: string;
  /** The title of the part that starts here, such as "Part 2: Do". */
  part?: string;
  /** How many of each the report has, up to and with this chapter. */
  counts: Record<"chapters" | "parts" | "appendices", number>;
}

export function standingOf(
  fileName: string,
  { part, appendix }: { part?: string; appendix?: boolean } = {},
  before?: Standing,
): Standing {
  const counts = { chapters: 0, parts: 0, appendices: 0, ...before?.counts };
  if (appendix || counts.appendices > 0) {
    const number = letters(counts.appendices++);
    const heading = part ?? (number === "A" ? "Appendices" : undefined);
    return { number, name: `Appendix ${number}`, part: heading, counts };
  }
  const number = /^0+-/.test(fileName) ? undefined : String(++counts.chapters);
  const heading = part && `Part ${++counts.parts}: ${part}`;
  return { number, name: number && `Chapter ${number}`, part: heading, counts };
}

/** A to Z, then AA. */
function letters(index: number): string {
  const last = String.fromCharCode(65 + (index % 26));
  return index < 26 ? last : letters(Math.floor(index / 26) - 1) + last;
}
