import { didYouMean } from "../../../common/wording.ts";
import { fail, type Place } from "../../base/problem.ts";
import type { Chapter, Equation } from "../../read/chapter.ts";

/** A table or a figure with a label or a caption. */
export interface Numbered {
  noun: "Table" | "Figure";
  label?: string;
  line: number;
}

/** The numbers of the report's tables, figures and equations, which run on through its chapters. */
export class Numbers {
  readonly #byLabel: Map<string, string> = new Map();
  readonly #byItem: Map<Numbered | Equation, string> = new Map();

  constructor(chapters: Chapter[], drafts: Map<Chapter, { numbered: Numbered[] }>) {
    const counts = { Table: 0, Figure: 0, Equation: 0 };
    for (const chapter of chapters) {
      const items = drafts.get(chapter)?.numbered ?? [];
      for (const item of items.toSorted((a, b) => a.line - b.line)) {
        const number = `${item.noun} ${++counts[item.noun]}`;
        this.#byItem.set(item, number);
        if (item.label) this.#byLabel.set(item.label, number);
      }
      for (const equation of chapter.equations) {
        const number = equation.tag ?? String(++counts.Equation);
        this.#byItem.set(equation, number);
        for (const id of equation.ids) this.#byLabel.set(id, `Equation ${number}`);
      }
    }
  }

  /** Such as "Table 3", or "3" for an equation. */
  of(item: Numbered | Equation): string {
    return this.#byItem.get(item) ?? "";
  }

  has(label: string): boolean {
    return this.#byLabel.has(label);
  }

  /** Such as "Figure 2". */
  labelled(label: string, at: Place): string {
    const what = /^eq/i.test(label) ? "equation" : "table or figure";
    const hint = (): string => didYouMean(label, [...this.#byLabel.keys()]);
    return this.#byLabel.get(label) ?? fail(at, `No ${what} has the label "${label}".${hint()}`);
  }
}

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
