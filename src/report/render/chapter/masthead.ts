import type { Chapter } from "../../read/chapter.ts";
import { escapeHtml, tag } from "../draft/html.ts";

/** The report's title, subtitle and byline, unless the chapter's heading is all there is. */
export function masthead(
  { frontMatter = {} }: Chapter,
  chapterTitle: string,
  headingHtml: string | undefined,
): { html: string; replacesHeading: boolean } | undefined {
  const { title = chapterTitle, subtitle, author, date, source } = frontMatter;
  const byline = [
    author && escapeHtml(author),
    date && escapeHtml(date),
    source && tag("a", { href: source }, escapeHtml(source.replace(/^https?:\/\/|\/$/gi, ""))),
  ].filter(Boolean);
  if (title === chapterTitle && !subtitle && byline.length === 0 && headingHtml !== undefined)
    return undefined;
  const html = tag(
    "header",
    { class: "masthead" },
    tag("h1", {}, (title === chapterTitle && headingHtml) || escapeHtml(title)),
    subtitle && tag("p", {}, escapeHtml(subtitle)),
    byline.length > 0 ? tag("p", { class: "byline" }, byline.join(" · ")) : "",
  );
  return { html, replacesHeading: title === chapterTitle };
}
