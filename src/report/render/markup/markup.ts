import { Token } from "parse5";
import { blame, type Place } from "../../base/problem.ts";
import type { Draft } from "../draft/draft.ts";
import { escapeHtml } from "../draft/html.ts";
import { inlineImage, refuseRemote } from "./images.ts";
import { type MarkupSource, readTags } from "./markup-tags.ts";

export interface Markup extends MarkupSource {
  draft: Draft;
  /** Makes the ids and styles local to one drawing, whose box has this as its `data-scope`. */
  idPrefix?: string;
  /** Starts the box around a table, given the markup from its start tag on. */
  tableBox?(text: string): string;
}

export const tableBoxEnd: string = "</div></div>";

const cssComment = /("[^"\n]*"|'[^'\n]*'|url\([^)]*\))|\/\*.*?\*\//gs;
const unnestable = /@(?:-\w+-)?(?:keyframes|font-face|property)\b[^{]*\{(?:[^{}]|\{[^{}]*\})*\}/gi;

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
  function replace(start: number, end: number, next: string): void {
    html += text.slice(copied, start) + next;
    copied = end;
  }
  for (const [index, token] of tags.entries()) {
    const location = token.location as Token.Location;
    const { startOffset: start, endOffset: end } = location;
    if (!("attrs" in token)) {
      // The tokenizer takes an SVG's CDATA section for a comment too.
      if (text.startsWith("<!--", start)) replace(start, end, "");
      continue;
    }
    const isEnd = token.type === Token.TokenType.END_TAG;
    if (token.tagName === "table" && markup.tableBox) {
      if (isEnd) replace(end, end, tableBoxEnd);
      else replace(start, start, markup.tableBox(text.slice(start)));
    }
    if (token.tagName === "style" && isEnd) {
      const opening = tags[index - 1]?.location;
      const css = text.slice(opening?.endOffset, start);
      const atOpening = (): Place => markup.placeOf(opening ?? location);
      blame(atOpening, () => refuseRemoteCss(css));
      replace(start - css.length, start, adoptStyles(css, markup.idPrefix, localIds));
    }
    const at = (): Place => markup.placeOf(location);
    for (const attribute of token.attrs) {
      const replacement = blame(at, () => rewrite(token.tagName, attribute, markup, localIds, at));
      const range = token.location?.attrs?.[attribute.name];
      if (replacement === undefined || !range) continue;
      const before = text.slice(copied, range.startOffset).trimEnd();
      replace(copied + before.length, range.endOffset, replacement);
    }
  }
  return html + text.slice(copied);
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
    return written(withLocalIds(value, /(\S+)/g, localIds, markup.idPrefix));
  }
  if (!value.includes("url(") || /^(alt|title|aria-|data-)/.test(name)) return undefined;
  refuseRemoteCss(value);
  return written(withLocalIds(value, /#([^\s"')]+)/g, localIds, markup.idPrefix));
}

function refuseRemoteCss(css: string): void {
  const [remote] = /@import[^;]*|url\((?!\s*["']?(?:#|data:))[^)]*\)/i.exec(css) ?? [];
  if (remote) refuseRemote(remote);
}

/** The `<style>` of an inline SVG applies to the whole page, unless its rules are nested in one. */
function adoptStyles(written: string, idPrefix: string | undefined, ids: Set<string>): string {
  const bare = written.replace(cssComment, "$1");
  if (!idPrefix) return bare;
  // In a selector, a bare dot would start a class.
  const css = withLocalIds(bare, /#([\w-]+)/g, ids, idPrefix.replaceAll(".", "\\."));
  const nested = css.replace(unnestable, "").replaceAll(":root", "& > svg");
  return `${css.match(unnestable)?.join("") ?? ""}[data-scope="${idPrefix}"]{${nested}}`;
}

function withLocalIds(text: string, mention: RegExp, ids: Set<string>, idPrefix = ""): string {
  return text.replace(mention, (whole, id: string) =>
    ids.has(id) ? whole.slice(0, -id.length) + idPrefix + id : whole,
  );
}
