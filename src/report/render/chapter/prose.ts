import type { Token } from "markdown-it";
import { blame, type Place } from "../../base/problem.ts";
import { placeIn } from "../../read/chapter.ts";
import { markdown } from "../../read/markdown.ts";
import { uniqueNames } from "../../read/names.ts";
import { type Draft, stableId } from "../draft/draft.ts";
import { escapeHtml, scrollingRegion, tag } from "../draft/html.ts";
import { inlineImage } from "../markup/images.ts";
import { adoptMarkup, type Markup, tableBoxEnd } from "../markup/markup.ts";
import { requireClosed } from "../markup/markup-tags.ts";
import { renderFence } from "../outputs/code.ts";

/** The HTML of the tokens that markdown-it does not render by itself. */
export type Rendered = Map<Token, string>;

const { renderer, options } = markdown;
renderer.rules.code_block = (tokens, index) =>
  tag("pre", { tabindex: 0 }, tag("code", {}, escapeHtml(tokens[index]?.content ?? "")));
renderer.rules.footnote_block_open = () => '<section class="footnotes"><ol>\n';
renderer.rules.table_close = () => `</table>${tableBoxEnd}\n`;
renderer.rules.footnote_caption = (tokens, index) => String(Number(tokens[index]?.meta?.id) + 1);

export function renderTokens(tokens: Token[], rendered: Rendered, { chapter }: Draft): string {
  // The footnote plugin puts docId in its ids, which keeps the chapters' notes apart.
  return renderer.render(withRendered(tokens, rendered), options, { docId: chapter.id });
}

/** Copies of the tokens, in which those that we have rendered are raw HTML. */
function withRendered(tokens: Token[], rendered: Rendered): Token[] {
  return tokens.map((token) => {
    const content = rendered.get(token);
    if (content !== undefined) return { ...token, type: "html_inline", content } as Token;
    const children = token.children && withRendered(token.children, rendered);
    return { ...token, children } as Token;
  });
}

/** Renders the tokens that have rules of our own and do not depend on running the chapter. */
export function prepareProse(draft: Draft): Rendered {
  const rendered: Rendered = new Map();
  const open: Markup["open"] = [];
  const unique = uniqueNames((name, repeat) => `${name} ${repeat}`);
  // These tables have no label, so their first two rows name them.
  function tableBox(firstRows: string): string {
    const id = stableId(draft.chapter, "table", unique(firstRows.replace(/\s/g, "")));
    return `<div class="prose-table" id="${escapeHtml(id)}">${scrollingRegion("Table")}`;
  }
  const { places, lines } = draft.chapter;
  for (const [token, at] of places) {
    if (token.type === "table_open") {
      rendered.set(token, `${tableBox(`${lines[at.line - 1]}${lines[at.line + 1]}`)}<table>`);
    }
    const html = renderToken(token, at, draft, {
      open,
      tableBox: (table) => tableBox(firstRowsOf(table)),
    });
    if (html !== undefined) rendered.set(token, html);
  }
  requireClosed(open);
  return rendered;
}

function firstRowsOf(html: string): string {
  const [table = ""] = html.split(/<\/table/i, 1);
  return table.split(/<tr\b/i, 3).join("");
}

function renderToken(
  token: Token,
  at: Place,
  draft: Draft,
  shared: Pick<Markup, "open" | "tableBox">,
): string | undefined {
  const title = token.attrGet("title");
  const titled = title ? ` title="${escapeHtml(title)}"` : "";
  const fence = draft.chapter.fences.get(token);
  if (fence) return renderFence(token, fence, at, draft);
  switch (token.type) {
    case "reference":
      return draft.hole((links) => links.reference(token.content, draft.chapter, at));
    case "figure_number":
      draft.declareId(token.content, () => at);
      return draft.number({ noun: "Figure", label: token.content, line: at.line });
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
      return adoptMarkup({ text: token.content, draft, placeOf, ...shared });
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
