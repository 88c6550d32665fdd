import type { StateCore, Token } from "markdown-it";
import type { Chapter, Heading } from "./chapter.ts";
import { slugify, uniqueNames } from "./names.ts";
import { addMistake } from "./rules.ts";

const statedId = /\s*(?<!\\)\{#([^{}`$]*)\}$/;

/** `## Title {#id}` gives a heading that id in the page. */
export function readHeadingIds(state: StateCore): void {
  for (const [index, open] of state.tokens.entries()) {
    const inline = state.tokens[index + 1];
    if (open.type === "paragraph_open" && /^#{1,6}\u00a0/.test(inline?.content ?? "")) {
      const message =
        "This is not a heading, because a no-break space follows the #. Type a space.";
      addMistake(state, open.map?.[0] ?? 0, message);
    }
    if (open.type !== "heading_open" || !inline) continue;
    const [written, id = ""] = statedId.exec(inline.content) ?? [];
    if (!written) continue;
    inline.content = inline.content.slice(0, -written.length);
    open.attrSet("id", id.normalize());
    if (/^[\p{L}\p{M}\p{N}_-]+$/u.test(id)) continue;
    const message = `"${id}" is not a valid id. An id has only letters, digits, "-" and "_".`;
    addMistake(state, open.map?.[0] ?? 0, message);
  }
}

export function findHeadings(tokens: Token[], chapterId: string): Heading[] {
  const headings = tokens.flatMap((open, index) => {
    const inline = tokens[index + 1];
    if (open.type !== "heading_open" || !inline) return [];
    return { open, inline, level: Number(open.tag.slice(1)), slug: "", id: "" };
  });
  const uniqueSlug = uniqueNames((slug, repeat) => `${slug}-${repeat}`);
  // Raw headings are named last, so that one never changes the id of a Markdown heading.
  const isRaw = ({ open }: Heading): number => Number(open.markup.startsWith("<"));
  for (const heading of headings.toSorted((a, b) => isRaw(a) - isRaw(b))) {
    // Inline values stay out of the slug: a link must not break when a result changes.
    heading.slug = uniqueSlug(slugify(wordsOf(heading)) || "section");
    heading.id = String(heading.open.attrGet("id") ?? `${chapterId}--${heading.slug}`);
  }
  return headings;
}

/** The heading that is the chapter's title, if its front matter or its file's name is not. */
export function titleHeading({ headings: [first], frontMatter }: Chapter): Heading | undefined {
  return first?.level === 1 || !frontMatter?.title ? first : undefined;
}

/** What is known of a heading's text before the chapter runs. */
export function wordsOf({ inline }: Heading): string {
  return (inline.children ?? [])
    .filter(({ type }) => /^(text|code_inline)$/.test(type))
    .map(({ content }) => content)
    .join("");
}
