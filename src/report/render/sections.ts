import { didYouMean } from "../../common/nearest-name.ts";
import { fail, type Place } from "../problem.ts";
import type { Chapter, Heading } from "../read/chapter.ts";
import { titleHeading, wordsOf } from "../read/headings.ts";
import { escapeHtml, tag } from "./html.ts";
import { standingOf } from "./outline.ts";

interface Section {
  chapter: Chapter;
  heading: Heading;
}

/** The link for `@sec-name`: "Chapter 3" or "Appendix A" for a numbered chapter's title, or else the heading's words. */
export function sectionLink(label: string, from: Chapter, chapters: Chapter[], at: Place): string {
  const { chapter, heading } = findSection(label, from, chapters, at);
  const link = (text: string): string =>
    tag("a", { href: `#${heading.id}`, class: "reference" }, escapeHtml(text));
  const { name } = standingOf(chapter, chapters);
  if (heading === titleHeading(chapter) && name) return link(name);
  if (heading.inline.children?.some(({ type }) => /^(value|math|reference)$/.test(type))) {
    const example = `[your words](${encodeURI(chapter.name)}#${heading.id})`;
    fail(at, `This heading is not plain text, so link to it as ${example}.`);
  }
  return link(`“${wordsOf(heading).trim()}”`);
}

/** A heading with this {#id} is chosen first, and then one in the same chapter. */
function findSection(label: string, from: Chapter, chapters: Chapter[], at: Place): Section {
  const all = chapters.flatMap((chapter) =>
    chapter.headings.map((heading) => ({ chapter, heading })),
  );
  const labelOf = ({ heading }: Section): string =>
    heading.id.startsWith("sec-") ? heading.id : `sec-${heading.slug}`;
  const named = all.filter(({ heading }) => `sec-${heading.slug}` === label);
  const found =
    all.find(({ heading }) => heading.id === label) ??
    named.find(({ chapter }) => chapter === from) ??
    (named.length === 1 ? named[0] : undefined);
  if (found) return found;
  if (named.length === 0)
    fail(at, `No heading has the label "${label}".${didYouMean(label, all.map(labelOf))}`);
  const names = named.map(({ chapter }) => chapter.name).join(" and ");
  return fail(
    at,
    `"${label}" could be in ${names}. End the heading that you mean with {#${label}}.`,
  );
}
