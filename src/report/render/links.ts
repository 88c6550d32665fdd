import { unescape as decode } from "node:querystring";
import { didYouMean } from "../../common/nearest-name.ts";
import { fail, type Place } from "../problem.ts";
import type { Chapter } from "../read/chapter.ts";
import type { Results } from "../results/results.ts";
import { escapeHtml } from "./html.ts";

/** The ids of the parts that every report has. */
export const pageIds = { top: "top", claims: "all-claims", manifest: "manifest" } as const;

const numberedAs: Record<string, string> = { table: "Table", chart: "Figure", figure: "Figure" };

/** What one rendered chapter offers to links. */
export interface Targets {
  chapter: Chapter;
  ids: Map<string, () => Place>;
}

/** Everything in the report that can be linked to, and the numbers of its tables and figures. */
export class Links {
  readonly #chapters: Map<string, Chapter>;
  readonly #ids: Set<string> = new Set(Object.values(pageIds));
  readonly #slugs: Map<Chapter, Map<string, string>> = new Map();
  readonly #numbersByLabel: Map<string, string> = new Map();
  readonly #numbersByItem: Map<string, string> = new Map();
  /** Whether some chapters did not run, so that an unknown id may be one of theirs. */
  readonly #isPartial: boolean;

  constructor(chapters: Chapter[], drafts: Targets[], results: Results) {
    this.#chapters = new Map(chapters.map((chapter) => [chapter.name, chapter]));
    this.#isPartial = drafts.length < chapters.length;
    for (const chapter of chapters) {
      this.#ids.add(chapter.id);
      for (const { id } of chapter.headings) this.#ids.add(id);
      this.#slugs.set(chapter, new Map(chapter.headings.map(({ slug, id }) => [slug, id])));
    }
    const owners = new Map<string, string>();
    for (const { ids, chapter } of drafts) {
      for (const [id, at] of ids) {
        const owner = owners.get(id) ?? "the report's own markup";
        if (this.#ids.has(id)) fail(at(), `"${id}" is used twice. It is first used in ${owner}.`);
        this.#ids.add(id);
        owners.set(id, chapter.name);
      }
    }
    this.#number(results);
  }

  /** Such as "Table 3", for an item with a label or a caption. */
  numberOf(chapter: Chapter, key: string): string {
    return this.#numbersByItem.get(`${chapter.name}/${key}`) ?? "";
  }

  reference(label: string, at: Place): string {
    const hint = (): string => didYouMean(label, [...this.#numbersByLabel.keys()]);
    return (
      this.#numbersByLabel.get(label) ??
      fail(at, `No table or figure has the label "${label}".${hint()}`)
    );
  }

  attribute(written: string, from: Chapter, at: () => Place): string {
    return ` href="${escapeHtml(this.#resolve(written.trim(), from, at))}"`;
  }

  #resolve(href: string, from: Chapter, at: () => Place): string {
    if (/^(https?:\/\/|mailto:|\.\.\/|(results|manifest)\.json$)/i.test(href)) return href;
    const [, path = "", fragment = ""] = /^(?:\.\/)?([^#]*)#?(.*)$/s.exec(href) ?? [];
    const name = decode(path).normalize();
    const chapter = name === "" ? from : this.#chapters.get(name);
    if (!chapter) {
      const hint = /\.(?!md$)\w+$/i.test(name)
        ? " The report is one page, and other files are not published with it."
        : didYouMean(name, [...this.#chapters.keys()]);
      fail(at(), `The link to "${name}" leads to no chapter and is no https: address.${hint}`);
    }
    if (fragment === "") return `#${chapter.id}`;
    const wanted = decode(fragment).normalize();
    const slugs = this.#slugs.get(chapter) ?? new Map<string, string>();
    const heading = slugs.get(wanted.toLowerCase());
    if (heading) return `#${heading}`;
    // What follows a colon is a widget's state.
    const exists = this.#ids.has(wanted) || this.#ids.has(wanted.replace(/:.*/s, ""));
    if (exists || this.#isPartial) return `#${fragment}`;
    const hint = didYouMean(wanted.replace(/:.*/s, ""), [...slugs.keys(), ...this.#ids]);
    return fail(at(), `The link to "${name}#${wanted}" leads nowhere.${hint}`);
  }

  #number({ chapters }: Results): void {
    const counts = new Map<string, number>();
    for (const [name, items] of Object.entries(chapters)) {
      for (const [key, { kind, label, caption }] of Object.entries(items)) {
        const noun = numberedAs[String(kind)];
        if (!noun || !(label || caption)) continue;
        counts.set(noun, (counts.get(noun) ?? 0) + 1);
        const number = `${noun} ${counts.get(noun)}`;
        this.#numbersByItem.set(`${name}/${key}`, number);
        if (label) this.#numbersByLabel.set(String(label), number);
      }
    }
  }
}
