// In dark mode the page's text turns light, but a heat map's cells keep their colours.
import type { View } from "vega";
import { ink } from "./layout/theme.ts";
import { type SceneItem, sceneMarks } from "./vega/scene.ts";

/** Makes a text that has no colour of its own black or white, if it stands on a coloured cell. */
export function contrastWithCells(view: View): void {
  const marks = sceneMarks(view)
    .map(({ mark }) => mark)
    .filter(({ role }) => role === "mark");
  for (const { group, items } of marks.filter(({ marktype }) => marktype === "text")) {
    const cells = marks
      .filter((mark) => mark.marktype === "rect" && mark.group === group)
      .flatMap((mark) => mark.items)
      .filter(isSolid);
    for (const text of items.filter(({ fill }) => fill === ink)) {
      const [x, y] = [(text.bounds.x1 + text.bounds.x2) / 2, (text.bounds.y1 + text.bounds.y2) / 2];
      const cell = cells.findLast(({ bounds: b }) => b.x1 < x && x < b.x2 && b.y1 < y && y < b.y2);
      if (cell) text.fill = isDark(String(cell.fill)) ? "#fff" : "#000";
    }
  }
}

/** A continuous scale writes its colours as "rgb(…)". */
function isSolid({ fill, opacity = 1, fillOpacity = 1 }: SceneItem): boolean {
  return String(fill).startsWith("rgb(") && opacity === 1 && fillOpacity === 1;
}

/** Whether white has more contrast on this colour than black has. */
function isDark(rgb: string): boolean {
  const [red = 0, green = 0, blue = 0] = (rgb.match(/[\d.]+/g) ?? []).map(
    (part) => (Number(part) / 255) ** 2.2,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.18;
}
