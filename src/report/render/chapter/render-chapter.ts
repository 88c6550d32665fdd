import type { Token } from "markdown-it";
import { blame } from "../../base/problem.ts";
import type { Item } from "../../execute/run-chapter.ts";
import type { Heading, Snippet } from "../../read/chapter.ts";
import { titleHeading } from "../../read/headings.ts";
import { stemOf } from "../../read/list-chapters.ts";
import type { Draft } from "../draft/draft.ts";
import { escapeHtml, tag } from "../draft/html.ts";
import { refuseLocations } from "../markup/images.ts";
import { renderItem } from "../outputs/items.ts";
import { renderFormulas } from "../outputs/math.ts";
import { masthead } from "./masthead.ts";
import { type Rendered, renderTokens } from "./prose.ts";

/** A chapter as HTML, with holes where numbers and links go. */
export interface RenderedChapter {
  draft: Draft;
  html: string;
  title: { html: string; text: string };
  /** The second level of the contents. */
  sections: { id: string; html: string }[];
}

export async function renderChapter(
  draft: Draft,
  rendered: Rendered,
  items: Item[],
): Promise<RenderedChapter> {
  const { chapter } = draft;
  const texts = new Map<Token, string>();
  const inFormulas = new Map<Snippet, string>();
  for (const [index, item] of items.entries()) {
    const { snippet, output } = item;
    blame(item.at, () => draft.budget.spend(JSON.stringify(output).length));
    const html = await renderItem(item, index, draft);
    if (snippet.token.type === "math") {
      inFormulas.set(snippet, (inFormulas.get(snippet) ?? "") + html);
      continue;
    }
    rendered.set(snippet.token, (rendered.get(snippet.token) ?? "") + html);
    if (output.kind === "value") texts.set(snippet.token, output.text);
  }
  for (const [token, html] of await renderFormulas(inFormulas, draft)) rendered.set(token, html);

  for (const snippet of chapter.snippets.filter(({ kind }) => kind === "cell")) {
    const { token } = snippet;
    // Loaded only here, so that a report with no live cell does not wait for it.
    const live = chapter.fences.get(token)?.live && (await import("../live/live-cells.ts"));
    const data = live && JSON.stringify(await live.prepareLiveCell(snippet, items, draft));
    rendered.set(
      token,
      `${tag("div", { class: "cell", "data-live": data }, rendered.get(token))}\n`,
    );
  }
  for (const { open, id } of chapter.headings) open.attrSet("id", id);

  // In the contents a heading is one link, so it loses the links and pictures inside it.
  const wordsOf = ({ inline }: Heading): Token[] =>
    (inline.children ?? []).filter(({ type }) => !/^(link_|footnote_|html_|image)/.test(type));
  const htmlOf = (heading: Heading): string =>
    draft.withoutLinks(renderTokens(wordsOf(heading), rendered, draft));
  for (const heading of chapter.headings) {
    const isRich = wordsOf(heading).some(({ type }) => type === "math" || type === "value");
    if (isRich) draft.richHeadings.set(heading, htmlOf(heading));
  }
  const main = titleHeading(chapter);
  const text = main
    ? wordsOf(main)
        .map((token) => texts.get(token) ?? token.content)
        .join("")
        .trim()
    : (chapter.frontMatter?.title ?? stemOf(chapter.name));
  const title = { text, html: main ? htmlOf(main) : escapeHtml(text) };

  const top = chapter.isFirst
    ? masthead(chapter, text, main && renderTokens(main.inline.children ?? [], rendered, draft))
    : undefined;
  const hidesMain = top?.replacesHeading ?? false;
  // Both depend on the chapters before this one.
  const number = draft.hole((links) => links.standingOf(chapter).number ?? "");
  const part = draft.hole((links) => {
    const { part } = links.standingOf(chapter);
    return part ? tag("p", { class: "part" }, escapeHtml(part)) : "";
  });
  main?.open.attrSet("data-number", number);
  const start = main ? chapter.tokens.indexOf(main.open) : 0;
  const tokens = hidesMain && main ? chapter.tokens.toSpliced(start, 3) : chapter.tokens;
  const html = tag(
    "section",
    { class: "chapter", id: chapter.id, "data-chapter": chapter.name },
    hidesMain && main ? tag("span", { id: main.id }) : "",
    top?.html,
    part,
    main || hidesMain ? "" : `<h1 data-number="${number}">${title.html}</h1>`,
    renderTokens(tokens, rendered, draft),
  );
  await refuseLocations(html, draft);
  const sections = chapter.headings
    .filter((heading) => heading !== main && heading.level <= 2)
    .map((heading) => ({ id: heading.id, html: htmlOf(heading) }));
  return { draft, html, title, sections };
}
