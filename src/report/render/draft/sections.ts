import { cached } from "../../../common/cached.ts";
import { didYouMean } from "../../../common/wording.ts";
import { fail, type Place } from "../../base/problem.ts";
import type { Chapter, Heading } from "../../read/chapter.ts";

export interface Section {
  chapter: Chapter;
  heading: Heading;
}

/** The headings that `@sec-name` can mean. */
export class Sections {
  readonly #byId: Map<string, Section> = new Map();
  readonly #byWords: Map<string, Map<Chapter, Section>> = new Map();

  constructor(chapters: Chapter[]) {
    for (const chapter of chapters) {
      for (const heading of chapter.headings) {
        const section = { chapter, heading };
        if (heading.id.startsWith("sec-")) this.#byId.set(heading.id, section);
        cached(this.#byWords, `sec-${heading.slug}`, () => new Map()).set(chapter, section);
      }
    }
  }

  withSlug(slug: string, chapter: Chapter): Heading | undefined {
    return this.#byWords.get(`sec-${slug}`)?.get(chapter)?.heading;
  }

  /** A heading with this {#id} is chosen first, and then one in the same chapter. */
  find(label: string, from: Chapter, at: Place): Section {
    const named = this.#byWords.get(label) ?? new Map<Chapter, Section>();
    const [only] = named.size === 1 ? named.values() : [];
    const found = this.#byId.get(label) ?? named.get(from) ?? only;
    if (found) return found;
    if (named.size === 0) {
      const hint = didYouMean(label, [...this.#byId.keys(), ...this.#byWords.keys()]);
      fail(at, `No heading has the label "${label}".${hint}`);
    }
    const names = [...named.keys()].map(({ name }) => name).join(" and ");
    return fail(
      at,
      `"${label}" could be in ${names}. End the heading that you mean with {#${label}}.`,
    );
  }
}
