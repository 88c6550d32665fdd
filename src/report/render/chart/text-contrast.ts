// In dark mode the page's text turns light, but a heat map's cells keep their colours.
import { expressionFunction, type View } from "vega";
import { ink } from "./layout/theme.ts";
import { dataMarks, type SceneItem } from "./vega/scene.ts";

const contrast: (a: unknown, b: string) => number = expressionFunction("contrast");
const isDark = (colour: unknown): boolean => contrast(colour, "#fff") > contrast(colour, "#000");

/** Makes a text that has no colour of its own black or white, if it stands on a coloured cell. */
export function contrastWithCells(view: View): void {
  const marks = dataMarks(view);
  for (const { group, items } of marks.filter(({ marktype }) => marktype === "text")) {
    const cells = marks
      .filter((mark) => mark.marktype === "rect" && mark.group === group)
      .flatMap((mark) => mark.items)
      .filter(isSolid);
    for (const text of items.filter(({ fill }) => fill === ink)) {
      const [x, y] = [(text.bounds.x1 + text.bounds.x2) / 2, (text.bounds.y1 + text.bounds.y2) / 2];
      const cell = cells.findLast(({ bounds: b }) => b.x1 < x && x < b.x2 && b.y1 < y && y < b.y2);
      if (cell) text.fill = isDark(cell.fill) ? "#fff" : "#000";
    }
  }
}

/** A continuous scale writes its colours as "rgb(…)". */
function isSolid({ fill, opacity = 1, fillOpacity = 1 }: SceneItem): boolean {
  return String(fill).startsWith("rgb(") && opacity === 1 && fillOpacity === 1;
}
