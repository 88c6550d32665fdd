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
