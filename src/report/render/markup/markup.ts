import { Token } from "parse5";
import { blame, type Place } from "../../base/problem.ts";
import type { Draft } from "../draft/draft.ts";
import { escapeHtml } from "../draft/html.ts";
import { inlineImage, refuseRemote } from "./images.ts";
import { type MarkupSource, readTags, refuseRemoteCss } from "./markup-tags.ts";

export interface Markup extends MarkupSource {
  draft: Draft;
  /** Makes the ids local to one drawing. */
  idPrefix?: string;
  /** Starts the box around a table, given the markup from its start tag on. */
  tableBox?(text: string): string;
}

export const tableBoxEnd: string = "</div></div>";

const cssComment = /("[^"\n]*"|'[^'\n]*'|url\([^)]*\))|\/\*.*?\*\//gs;

/** Checks an author's HTML or SVG, drops its comments, and fits its images, links and ids into the page. */
export function adoptMarkup(markup: Markup): string {
  const text = markup.text.replaceAll("\0", "\ufffd");
  const tags = readTags({ ...markup, text });
  const localIds = new Set(
    markup.idPrefix
      ? tags.flatMap((each) => ("attrs" in each && attributeOf(each, "id")) || [])
      : [],
  );
  let [html, copied] = ["", 0];
  for (const token of tags) {
    const location = token.location as Token.Location;
    if (!("attrs" in token)) {
      // The tokenizer takes an SVG's CDATA section for a comment too.
      if (!text.startsWith("<!--", location.startOffset)) continue;
      html += text.slice(copied, location.startOffset);
      copied = location.endOffset;
      continue;
    }
    if (token.tagName === "table" && markup.tableBox) {
      const isStart = token.type === Token.TokenType.START_TAG;
      const offset = isStart ? location.startOffset : location.endOffset;
      html +=
        text.slice(copied, offset) + (isStart ? markup.tableBox(text.slice(offset)) : tableBoxEnd);
      copied = offset;
    }
    const at = (): Place => markup.placeOf(location);
    for (const attribute of token.attrs) {
      const replacement = blame(at, () => rewrite(token.tagName, attribute, markup, localIds, at));
      const range = token.location?.attrs?.[attribute.name];
      if (replacement === undefined || !range) continue;
      html += text.slice(copied, range.startOffset).trimEnd() + replacement;
      copied = range.endOffset;
    }
  }
  html += text.slice(copied);
  // In a selector, a bare dot would start a class.
  const idPrefix = markup.idPrefix?.replaceAll(".", "\\.");
  return html.replace(/<style\b.*?<\/style>/gis, (css) =>
    withLocalIds(css.replace(cssComment, "$1"), /#([\w-]+)/g, { ...markup, idPrefix }, localIds),
  );
}

function attributeOf(token: Token.TagToken, name: string): string | undefined {
  return token.attrs.find((attribute) => attribute.name === name)?.value;
}

/** The attribute as the page needs it, with its leading space, or nothing if it can stay. */
function rewrite(
  element: string,
  { name, value }: Token.Attribute,
  markup: Markup,
  localIds: Set<string>,
  at: () => Place,
): string | undefined {
  const written = (next: string): string | undefined =>
    next === value ? undefined : ` ${name}="${escapeHtml(next)}"`;
  const isHref = name === "href" || name === "xlink:href";
  if (/^on[a-z]+$/.test(name))
    throw new Error(`"${name}" would not run. Use widget() for scripts.`);
  if (/^(srcset|poster|background)$/.test(name)) refuseRemote(`The ${name} "${value}"`);
  if (name === "id" || (element === "a" && name === "name")) {
    if (markup.idPrefix) return written(markup.idPrefix + value);
    if (name === "id" || !markup.draft.ids.has(value)) markup.draft.declareId(value, at);
    return undefined;
  }
  if (isHref && localIds.has(value.slice(1)))
    return written(`#${markup.idPrefix}${value.slice(1)}`);
  if (isHref && element === "a") return markup.draft.href(value, at);
  if (name === "src" || (isHref && !value.startsWith("#")))
    return written(inlineImage(value, markup.draft));
  if (/^aria-(labelledby|describedby)$/.test(name)) {
    return written(withLocalIds(value, /(\S+)/g, markup, localIds));
  }
  if (!value.includes("url(") || /^(alt|title|aria-|data-)/.test(name)) return undefined;
  refuseRemoteCss(value);
  return written(withLocalIds(value, /#([^\s"')]+)/g, markup, localIds));
}

function withLocalIds(
  text: string,
  mention: RegExp,
  { idPrefix }: Markup,
  ids: Set<string>,
): string {
  return text.replace(mention, (whole, id: string) =>
    ids.has(id) ? whole.slice(0, -id.length) + idPrefix + id : whole,
  );
}
