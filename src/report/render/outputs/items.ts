import type { Item } from "../../execute/run-chapter.ts";
import type { Draft } from "../draft/draft.ts";
import { stableId } from "../draft/draft.ts";
import { escapeHtml, folded, tag } from "../draft/html.ts";
import { renderClaim } from "./claims.ts";
import { codeBlock } from "./code.ts";
import { renderFigure } from "./figures.ts";
import { renderMathTexts } from "./math.ts";

/** One result as HTML. Its `data-item` attribute is its key in the results. */
export async function renderItem(item: Item, index: number, draft: Draft): Promise<string> {
  const { output } = item;
  const marked = { "data-item": item.key };
  const linkable = { ...marked, id: stableId(draft.chapter, output.kind, item.key) };
  switch (output.kind) {
    case "value":
      return tag("span", { class: "value", ...marked }, escapeHtml(output.text));
    case "output":
    case "thrown":
      return tag(
        "pre",
        { class: output.kind, tabindex: 0, ...marked },
        tag("samp", {}, escapeHtml(output.text)),
      );
    case "claim":
      return renderClaim(item.key, output, draft);
    case "listing": {
      const math = await renderMathTexts(output, item.at, draft);
      const caption =
        output.caption && tag("figcaption", {}, math.caption ?? escapeHtml(output.caption));
      const code = await codeBlock(output.text, output.language.toLowerCase(), draft);
      return tag(
        "div",
        linkable,
        folded(output.fold, "fold", tag("figure", { class: "listing" }, code, caption)),
      );
    }
    default: {
      const figure = await renderFigure(item, output, `${draft.chapter.id}.${index}.`, draft);
      return tag("div", linkable, folded(output.fold, "fold", figure));
    }
  }
}
