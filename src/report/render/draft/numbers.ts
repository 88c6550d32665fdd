import { didYouMean } from "../../../common/wording.ts";
import { fail, type Place } from "../../base/problem.ts";
import type { Chapter, Equation } from "../../read/chapter.ts";
import type { Results } from "../../results/results.ts";

const numberedAs: Record<string, string> = { table: "Table", chart: "Figure", figure: "Figure" };

/** The numbers of the report's tables, figures and equations, which run on through its chapters. */
export class Numbers {
  readonly #counts: Map<string, number> = new Map();
  readonly #byLabel: Map<string, string> = new Map();
  readonly #byItem: Map<string, string> = new Map();
  readonly #equations: Map<Equation, string> = new Map();

  /** `lines` has the line of each result, by its chapter's name and its key. */
  constructor(chapters: Chapter[], results: Results, lines: Map<string, Map<string, number>>) {
    for (const chapter of chapters) {
      this.#numberFigures(chapter, results, lines.get(chapter.name));
      for (const equation of chapter.equations) {
        const number = equation.tag ?? String(this.#next("Equation"));
        this.#equations.set(equation, number);
        for (const id of equation.ids) this.#byLabel.set(id, `Equation ${number}`);
      }
    }
  }

  /** Such as "Table 3", for an item with a label or a caption. */
  ofItem(chapter: Chapter, key: string): string {
    return this.#byItem.get(`${chapter.name}/${key}`) ?? "";
  }

  ofEquation(equation: Equation): string {
    return this.#equations.get(equation) ?? "";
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

  equationLabelled(label: string, at: Place): string {
    return this.labelled(label, at).replace("Equation ", "");
  }

  #next(noun: string): number {
    const number = (this.#counts.get(noun) ?? 0) + 1;
    this.#counts.set(noun, number);
    return number;
  }

  #numberFigures(chapter: Chapter, results: Results, lines?: Map<string, number>): void {
    const items = Object.entries(results.chapters[chapter.name] ?? {}).flatMap(
      ([key, { kind, label, caption }]) => {
        const noun = numberedAs[String(kind)];
        if (!noun || !(label || caption)) return [];
        return { noun, key, label, line: lines?.get(key) ?? 0 };
      },
    );
    const images = [...chapter.places].flatMap(([{ type, content }, { line }]) =>
      type === "figure_number" ? { noun: "Figure", key: content, label: content, line } : [],
    );
    for (const { noun, key, label } of [...items, ...images].sort((a, b) => a.line - b.line)) {
      const number = `${noun} ${this.#next(noun)}`;
      this.#byItem.set(`${chapter.name}/${key}`, number);
      if (label) this.#byLabel.set(String(label), number);
    }
  }
}
