import type { Item } from "../../execute/run-chapter.ts";
import { type Draft, stableId } from "../draft/draft.ts";
import { escapeHtml, folded, tag } from "../draft/html.ts";
import { renderClaim } from "./claims.ts";
import { renderFigure } from "./figures.ts";
import { renderPrinted } from "./text.ts";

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
      return renderPrinted(output, item.key);
    case "claim": {
      const { key } = item;
      const { id } = linkable;
      const { statement, failure } = output;
      const place = draft.claims.push({ id, key, statement, isFalse: failure !== undefined });
      // Links to reports of release 0.1.0 name a claim by its position in the chapter.
      return renderClaim(output, { key, id, idByPlace: `${draft.chapter.id}.claim-${place}` });
    }
    default: {
      const figure = await renderFigure(item, output, `${draft.chapter.id}.${index}.`, draft);
      return tag("div", linkable, folded(output.fold, "fold", figure));
    }
  }
}
