import { unescape as decode } from "node:querystring";
import { didYouMean } from "../../../common/wording.ts";
import { fail, type Place } from "../../base/problem.ts";
import type { Chapter, Heading } from "../../read/chapter.ts";
import { titleHeading, wordsOf } from "../../read/headings.ts";
import { escapeHtml, tag } from "./html.ts";
import { type Numbered, Numbers } from "./numbers.ts";
import { type Section, Sections } from "./sections.ts";

/** The ids of the parts that every report has. */
export const pageIds = { top: "top", claims: "all-claims", manifest: "manifest" } as const;

/** Whether a link is published as it is written. */
export function leavesPage(href: string): boolean {
  return /^(https?:\/\/|mailto:|\.\.\/)/i.test(href);
}

/** Whether a link names one of the files that are published beside the page. */
export function namesReportFile(href: string): boolean {
  return href === "results.json" || href === "manifest.json";
}

/** What one rendered chapter offers to links. */
interface Targets {
  chapter: Chapter;
  ids: Map<string, () => Place>;
  numbered: Numbered[];
  headings: Map<Heading, string>;
  fill(html: string, links: Links): string;
}

/** Everything in the report that can be linked to, and the numbers of its tables and figures. */
export class Links {
  readonly numbers: Numbers;
  readonly #chapters: Map<string, Chapter>;
  readonly #drafts: Map<Chapter, Targets>;
  readonly #sections: Sections;
  /** Each id, and where it is first used. */
  readonly #ids: Map<string, string> = new Map();
  /** Whether some chapters did not run, so that an unknown id may be one of theirs. */
  readonly #isPartial: boolean;

  constructor(chapters: Chapter[], drafts: Targets[]) {
    this.#chapters = new Map(chapters.map((chapter) => [chapter.name, chapter]));
    this.#drafts = new Map(drafts.map((draft) => [draft.chapter, draft]));
    this.#sections = new Sections(chapters);
    this.#isPartial = drafts.length < chapters.length;
    for (const id of [...Object.values(pageIds), ...chapters.map(({ id }) => id)]) {
      this.#ids.set(id, "the report's own markup");
    }
    for (const chapter of chapters) {
      for (const [id, at] of [...idsInProse(chapter), ...(this.#drafts.get(chapter)?.ids ?? [])]) {
        const owner = this.#ids.get(id);
        if (owner) fail(at(), `"${id}" is used twice. It is first used in ${owner}.`);
        this.#ids.set(id, chapter.name);
      }
    }
    this.numbers = new Numbers(chapters, this.#drafts);
  }

  /** The link that `@label` stands for. */
  reference(label: string, from: Chapter, at: Place): string {
    if (/^sec/i.test(label)) return this.#sectionLink(this.#sections.find(label, from, at), at);
    // A preview of one chapter does not know the numbers of the others' tables and figures.
    if (this.#isPartial && !this.numbers.has(label)) return escapeHtml(`@${label}`);
    return tag("a", { href: `#${label}`, class: "reference" }, this.numbers.labelled(label, at));
  }

  attribute(written: string, from: Chapter, at: () => Place): string {
    return ` href="${escapeHtml(this.#resolve(written.trim(), from, at))}"`;
  }

  /** "Chapter 3" for a numbered chapter's title, or else the heading as the contents show it. */
  #sectionLink({ chapter, heading }: Section, at: Place): string {
    const link = (html: string): string =>
      tag("a", { href: `#${heading.id}`, class: "reference" }, html);
    const name = heading === titleHeading(chapter) && chapter.standing.name;
    if (name) return link(name);
    if (heading.inline.children?.some(({ type }) => type === "reference")) {
      const example = `[your words](${encodeURI(chapter.name)}#${heading.id})`;
      fail(at, `This heading has a reference of its own, so link to it as ${example}.`);
    }
    const draft = this.#drafts.get(chapter);
    const html = draft?.headings.get(heading) ?? escapeHtml(wordsOf(heading));
    return link(`“${(draft?.fill(html, this) ?? html).trim()}”`);
  }

  #resolve(href: string, from: Chapter, at: () => Place): string {
    if (leavesPage(href) || namesReportFile(href)) return href;
    const [, path = "", fragment = ""] = /^(?:\.\/)?([^#]*)#?(.*)$/s.exec(href) ?? [];
    const name = decode(path).normalize();
    const chapter = name === "" ? from : this.#chapters.get(name);
    if (!chapter) {
      const hint = /\.(?!md$)\w+$/i.test(name)
        ? " A download must be a file in the chapters folder."
        : didYouMean(name, [...this.#chapters.keys()]);
      fail(at(), `The link to "${name}" is neither a chapter nor an https: address.${hint}`);
    }
    if (fragment === "") return `#${chapter.id}`;
    const wanted = decode(fragment).normalize();
    const heading = this.#sections.withSlug(wanted.toLowerCase(), chapter);
    if (heading) return `#${heading.id}`;
    // What follows a colon is a widget's state.
    const exists = this.#ids.has(wanted) || this.#ids.has(wanted.replace(/:.*/s, ""));
    if (exists || this.#isPartial) return `#${fragment}`;
    const slugs = chapter.headings.map(({ slug }) => slug);
    const hint = didYouMean(wanted.replace(/:.*/s, ""), [...slugs, ...this.#ids.keys()]);
    return fail(at(), `The link to "${name}#${wanted}" leads nowhere.${hint}`);
  }
}

function idsInProse({ headings, equations, places }: Chapter): (readonly [string, () => Place])[] {
  return [
    ...headings.map(({ id, open }) => [id, () => places.get(open) as Place] as const),
    ...equations.flatMap(({ ids, at }) => ids.map((id) => [id, () => at] as const)),
  ];
}
