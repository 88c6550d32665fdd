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
}

export async function renderChapter(
  draft: Draft,
  rendered: Rendered,
  items: Item[],
): Promise<RenderedChapter> {
  const { chapter } = draft;
  await renderSnippets(draft, rendered, items);
  for (const heading of chapter.headings) {
    heading.open.attrSet("id", heading.id);
    draft.headings.set(
      heading,
      draft.withoutLinks(renderTokens(plainTokens(heading), rendered, draft)),
    );
  }
  const main = titleHeading(chapter);
  const text = main ? textOf(main, items) : (chapter.frontMatter?.title ?? stemOf(chapter.name));
  const title = { text, html: (main && draft.headings.get(main)) ?? escapeHtml(text) };

  const top = chapter.isFirst
    ? masthead(chapter, text, main && renderTokens(main.inline.children ?? [], rendered, draft))
    : undefined;
  const hidesMain = top?.replacesHeading ?? false;
  const { number = "", part } = chapter.standing;
  main?.open.attrSet("data-number", number);
  const start = main ? chapter.tokens.indexOf(main.open) : 0;
  const tokens = hidesMain && main ? chapter.tokens.toSpliced(start, 3) : chapter.tokens;
  const html = tag(
    "section",
    { class: "chapter", id: chapter.id, "data-chapter": chapter.name },
    hidesMain && main ? tag("span", { id: main.id }) : "",
    top?.html,
    part && tag("p", { class: "part" }, escapeHtml(part)),
    main || hidesMain ? "" : `<h1 data-number="${number}">${title.html}</h1>`,
    renderTokens(tokens, rendered, draft),
  );
  await refuseLocations(html, draft);
  return { draft, html, title };
}

/** Adds the HTML of each cell, inline value and formula to `rendered`. */
async function renderSnippets(draft: Draft, rendered: Rendered, items: Item[]): Promise<void> {
  const outputs = new Map<Snippet, string>();
  for (const [index, item] of items.entries()) {
    blame(item.at, () => draft.shared.budget.spend(JSON.stringify(item.output).length));
    outputs.set(
      item.snippet,
      (outputs.get(item.snippet) ?? "") + (await renderItem(item, index, draft)),
    );
  }
  for (const snippet of draft.chapter.snippets) {
    const { token, kind } = snippet;
    if (token.type === "math") continue;
    // Loaded only here, so that a report with no live cell does not wait for it.
    const live = draft.chapter.fences.get(token)?.live && (await import("../live/live-cells.ts"));
    const data = live && JSON.stringify(await live.prepareLiveCell(snippet, items, draft));
    const html = outputs.get(snippet) ?? "";
    const cell =
      kind === "cell" &&
      tag("div", { class: "cell", "data-live": data }, rendered.get(token), html);
    rendered.set(token, cell ? `${cell}\n` : html);
  }
  for (const [token, html] of await renderFormulas(outputs, draft)) rendered.set(token, html);
}

/** In the contents a heading is one link, so it loses the links and pictures inside it. */
function plainTokens({ inline }: Heading): Token[] {
  return (inline.children ?? []).filter(({ type }) => !/^(link_|footnote_|html_|image)/.test(type));
}

function textOf(heading: Heading, items: Item[]): string {
  const values = new Map<Token, string>();
  for (const { snippet, output } of items)
    if (output.kind === "value") values.set(snippet.token, output.text);
  const words = plainTokens(heading).map((token) => values.get(token) ?? token.content);
  return words.join("").trim();
}
