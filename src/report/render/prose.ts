import type { MarkdownIt, Token } from "markdown-it";
import { blame, type Place } from "../problem.ts";
import { placeIn } from "../read/chapter.ts";
import { createMarkdown } from "../read/markdown.ts";
import { uniqueNames } from "../read/names.ts";
import { renderFence } from "./code.ts";
import type { Draft } from "./draft.ts";
import { decoration, escapeHtml, tag } from "./html.ts";
import { inlineImage } from "./images.ts";
import { adoptMarkup, type Markup } from "./markup.ts";
import { requireClosed } from "./markup-tags.ts";
import { stableId } from "./stable-id.ts";
import { scrollingRegion } from "./tables.ts";

/** The HTML of the tokens that markdown-it does not render by itself. */
export type Rendered = Map<Token, string>;

const markdown = withOurRules(createMarkdown());

function withOurRules(instance: MarkdownIt): MarkdownIt {
  const { rules } = instance.renderer;
  for (const type of [
    "fence",
    "value",
    "math",
    "reference",
    "figure_number",
    "table_open",
    "image",
    "link_open",
    "html_block",
    "html_inline",
  ]) {
    rules[type] = (tokens, index, _options, env) =>
      (env?.rendered as Rendered | undefined)?.get(tokens[index] as Token) ?? "";
  }
  rules.code_block = (tokens, index) =>
    tag("pre", { tabindex: 0 }, tag("code", {}, escapeHtml(tokens[index]?.content ?? "")));
  rules.table_close = () => "</table></div></div>\n";
  rules.footnote_caption = (tokens, index) => String(Number(tokens[index]?.meta?.id) + 1);
  return instance;
}

export function renderTokens(tokens: Token[], rendered: Rendered, { chapter }: Draft): string {
  return markdown.renderer.render(tokens, markdown.options, { ...chapter.env, rendered });
}

export function renderInline(tokens: Token[], rendered: Rendered, { chapter }: Draft): string {
  return markdown.renderer.renderInline(tokens, markdown.options, { ...chapter.env, rendered });
}

/** Renders everything of ours in a chapter that does not depend on running it. */
export async function prepareProse(draft: Draft): Promise<Rendered> {
  const rendered: Rendered = new Map();
  const open: Markup["open"] = [];
  const unique = uniqueNames((name, repeat) => `${name} ${repeat}`);
  for (const [token, at] of draft.chapter.places) {
    if (token.type === "table_open") rendered.set(token, startTable(at, unique, draft));
    const pending = renderToken(token, at, open, draft);
    if (pending !== undefined) rendered.set(token, await pending);
  }
  requireClosed(open);
  return rendered;
}

/** A Markdown table has no label, so its headings and its first row name it. */
function startTable({ line }: Place, unique: (name: string) => string, { chapter }: Draft): string {
  const name = `${chapter.lines[line - 1]}${chapter.lines[line + 1]}`.replace(/\s/g, "");
  const id = escapeHtml(stableId(chapter, "table", unique(name)));
  return `<div class="prose-table" id="${id}">${scrollingRegion("Table")}<table>`;
}

function renderToken(
  token: Token,
  at: Place,
  open: Markup["open"],
  draft: Draft,
): Promise<string> | string | undefined {
  const title = token.attrGet("title");
  const titled = title ? ` title="${escapeHtml(title)}"` : "";
  const fence = draft.chapter.fences.get(token);
  if (fence) return renderFence(token, fence, at, draft);
  switch (token.type) {
    case "reference":
      return draft.hole((links) => links.reference(token.content, draft.chapter, at));
    case "figure_number": {
      const number = draft.hole(({ numbers }) => numbers.labelled(token.content, at));
      return decoration("number", `${number}. `);
    }
    case "link_open":
      return `<a${draft.href(String(token.attrGet("href")), () => at)}${titled}>`;
    case "image": {
      const source = blame(at, () => inlineImage(String(token.attrGet("src")), draft));
      const alt = describe(token.children ?? []);
      return `<img src="${escapeHtml(source)}" alt="${escapeHtml(alt)}"${titled}>`;
    }
    case "html_block":
    case "html_inline": {
      const placeOf: Markup["placeOf"] = ({ startLine, startCol }) =>
        placeIn(draft.chapter, {
          line: at.line + startLine - 1,
          column: startLine === 1 ? at.column + startCol - 1 : startCol,
        });
      return adoptMarkup({ text: token.content, draft, placeOf, open });
    }
    default:
      return undefined;
  }
}

/** markdown-it's own version of this drops formulas and keeps comments. */
function describe(tokens: Token[]): string {
  const words = tokens.map(({ type, content, children }) => {
    if (type.endsWith("break")) return " ";
    if (type === "value") return "…";
    return children ? describe(children) : type === "html_inline" ? "" : content;
  });
  return words.join("");
}
