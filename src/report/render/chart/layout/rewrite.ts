// Changes to a specification that affect its layout only, and never its data.
import { textWidth } from "../../../../common/text-width.ts";
import { isRecord, type Json } from "../../../../notebook/values/encode.ts";
import type { Spec } from "../vega/spec.ts";

/** Puts a single row of panels on several rows. A grid keeps its shape, which has a meaning. */
export function wrapPanels(spec: Spec, columns: number): Spec | undefined {
  const { encoding, facet, repeat, concat } = spec;
  if (spec.columns !== undefined) return undefined;
  if (isRecord(encoding) && !encoding.row) {
    const { column, ...others } = encoding;
    const split = column ?? encoding.facet;
    if (!isRecord(split) || split.columns !== undefined) return undefined;
    return { ...spec, encoding: { ...others, facet: { ...split, columns } } };
  }
  if (isRecord(facet) && !facet.row) return { ...spec, facet: facet.column ?? facet, columns };
  return Array.isArray(repeat) || concat ? { ...spec, columns } : undefined;
}

/** Breaks a title and a subtitle that are too long into lines. */
export function wrapTitle(spec: Spec, room: number): Spec {
  if (!spec.title) return spec;
  const title: Spec = isRecord(spec.title) ? { ...spec.title } : { text: spec.title };
  const wrap = (text: Json, size: Json, isBold: boolean): Json => {
    if (typeof text !== "string") return text;
    const lines: string[] = [];
    for (const word of text.split(" ")) {
      const longer = `${lines.at(-1)} ${word}`;
      if (lines.length > 0 && textWidth(longer, Number(size), isBold) <= room)
        lines.splice(-1, 1, longer);
      else lines.push(word);
    }
    return lines.length > 1 ? lines : text;
  };
  if (title.text) title.text = wrap(title.text, title.fontSize ?? 16, true);
  if (title.subtitle) title.subtitle = wrap(title.subtitle, title.subtitleFontSize ?? 14, false);
  return { ...spec, title };
}
