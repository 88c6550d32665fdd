import { fail, type Place } from "../../base/problem.ts";
import type { Draft } from "../draft/draft.ts";
import { tag } from "../draft/html.ts";
import { adoptMarkup, type Markup } from "./markup.ts";
import { requireClosed } from "./markup-tags.ts";

/** An SVG as part of the page: checked, with ids of its own, and with a name for screen readers. */
export function embedSvg(
  source: string,
  { idPrefix, name, at }: { idPrefix: string; name: string; at: () => Place },
  draft: Draft,
): string {
  // A file from a drawing program starts with a prolog and comments.
  const text = source.replace(/^(?:\s|<\?xml.*?\?>|<!DOCTYPE[^>]*>|<!--.*?-->)*/is, "").trimEnd();
  if (!/^<svg[\s>/]/i.test(text)) fail(at(), "A figure must be the text of an <svg> element.");
  const open: Markup["open"] = [];
  const svg = adoptMarkup({ text, draft, placeOf: at, open, idPrefix });
  requireClosed(open);
  const describesItself = /^<svg[^>]*\s(role|aria-label\w*)=/i.test(text) || /<a\s/i.test(text);
  const label = describesItself ? {} : { role: "img", "aria-label": name };
  // A drawing that may scroll sideways must be reachable by keyboard.
  const tabindex = /^<svg[^>]*--least-width/.test(text) && 0;
  const scope = /<\/style\b/i.test(svg) && idPrefix;
  return tag("div", { class: "drawing", "data-scope": scope, tabindex, ...label }, svg);
}
