import { titleHeading } from "../../read/headings.ts";
import type { RenderedChapter } from "../chapter/render-chapter.ts";
import { escapeHtml, tag } from "../draft/html.ts";
import { type Links, pageIds } from "../draft/links.ts";

/**
 * The contents appear twice: folded for a phone, and open for a wide screen. CSS cannot open a
 * <details>.
 */
export function renderContents(
  reportTitle: string,
  chapters: RenderedChapter[],
  links: Links,
  hasClaims: boolean,
): string {
  const entries = chapters.map(({ draft, title }) => {
    const { id, name, standing } = draft.chapter;
    const { number, part } = standing;
    const inner = [...draft.headings]
      .filter(([heading]) => heading.level <= 2 && heading !== titleHeading(draft.chapter))
      .map(([heading, html]) => entry(heading.id, html))
      .join("");
    const html = tag(
      "li",
      { "data-chapter": name },
      part && tag("p", { class: "part" }, escapeHtml(part)),
      tag("a", { href: `#${id}`, "data-number": number }, title.html),
      inner && tag("ol", {}, inner),
    );
    return draft.fill(html, links);
  });
  const backMatter = [
    hasClaims ? entry(pageIds.claims, "All claims") : "",
    entry(pageIds.manifest, "Manifest"),
  ].join("");
  const lists = tag("ol", {}, entries.join("\n")) + tag("ol", { class: "back-matter" }, backMatter);
  return `<nav aria-label="Contents"><p class="print-title">${escapeHtml(reportTitle)}</p>
<div class="sidebar"><p>Contents</p>${lists}</div>
<details><summary>Contents</summary><div>${lists}</div></details></nav>`;
}

function entry(id: string, html: string): string {
  return tag("li", {}, tag("a", { href: `#${id}` }, html));
}
