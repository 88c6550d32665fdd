// A browser shows an SVG element's <title> on hover, but Vega writes none. It does write an item's
// description as an attribute. So we put the tooltip there, and then move it to a <title>.
import type { View } from "vega";
import { addPoints, dataMarks, isPath, type SceneItem, type SceneMark } from "./vega/scene.ts";

const prefix = "lost-reply-tooltip:";
const described = new RegExp(`<(\\w+)([^>]*?) aria-label="${prefix}([^"]*)"([^>]*?)(/?)>`, "g");

/** The area, in square pixels, around a point of a line in which its tooltip shows. */
const hoverArea = 300;

export function markTooltips(view: View): void {
  for (const mark of dataMarks(view)) {
    if (!mark.items.some(tooltipOf)) continue;
    for (const item of isPath(mark) ? addHoverPoints(mark) : mark.items) {
      const text = tooltipOf(item);
      if (text) Object.assign(item, { aria: true, description: prefix + text });
    }
  }
}

export function withTooltips(svg: string): string {
  return svg.replace(described, (_, name, before, text, after, isEmpty) => {
    return `<${name}${before}${after}><title>${text}</title>${isEmpty ? `</${name}>` : ""}`;
  });
}

/** A line is one element, which could show only one row's tooltip. */
function addHoverPoints(line: SceneMark): SceneItem[] {
  const drawn = line.items.filter(({ defined }) => defined !== false);
  const points = drawn.map(({ x, y, tooltip }) => ({
    x,
    y,
    tooltip,
    size: hoverArea,
    fill: "transparent",
  }));
  return addPoints(line, "tooltip", points);
}

function tooltipOf({ tooltip }: SceneItem): string {
  if (tooltip === null || tooltip === undefined) return "";
  if (typeof tooltip !== "object") return String(tooltip);
  const textOf = (value: unknown): string =>
    typeof value === "object" ? JSON.stringify(value) : String(value);
  return Object.entries(tooltip)
    .map(([name, value]) => `${name}: ${textOf(value)}`)
    .join("\n");
}
