import type { View } from "vega";
import { marksIn, type SceneItem, type SceneMark, sceneMarks } from "../vega/scene.ts";
import { measureText, type TextStyle } from "./theme.ts";

/** What decides whether a drawn chart is legible. Lengths are in its own pixels. */
export interface Measures {
  width: number;
  smallestText: number;
  /** The plots that stand side by side, and the space from one to the next. */
  panels: { count: number; width: number; gap: number };
  legends: { left: number; width: number; widestLabel: number }[];
  /** How many times wider the plot must be so that these texts do not overlap. */
  stretch: { xLabels: number; textMarks: number; headers: number };
  hasCrowdedYLabels: boolean;
}

/** The least space between two texts in a row. */
const textGap = 6;

export function measure(view: View): Measures {
  const marks = sceneMarks(view);
  const texts = marks.filter(({ marktype }) => marktype === "text");
  const drawing = view as unknown as { _viewWidth: number; origin(): [number, number] };
  const { left = 0, right = 0 } = view.padding() as { left?: number; right?: number };
  const panels = panelsOf(marks);
  const headers = marks.filter(({ role }) => /^column-(header|footer)$/.test(role));
  const widestHeader = largest(headers.flatMap(titlesIn).map(widthOf));
  return {
    width: drawing._viewWidth + left + right,
    smallestText: smallest(texts.flatMap(shown).map(({ fontSize }) => Number(fontSize ?? 11))),
    panels,
    legends: marks
      .filter(({ role }) => role === "legend")
      .flatMap((mark) =>
        mark.items.map(({ bounds }) => ({
          left: left + drawing.origin()[0] + originOf(mark, "x") + bounds.x1,
          width: bounds.width(),
          widestLabel: largest(textsIn(mark, /^legend-label$/).map(widthOf)),
        })),
      ),
    stretch: {
      xLabels: largest(axisLabels(texts, /top|bottom/).map(stretchOf)),
      textMarks: largest(texts.filter(({ role }) => role === "mark").map(stretchOf)),
      headers: panels.count > 1 ? (widestHeader + textGap - panels.gap) / panels.width : 0,
    },
    hasCrowdedYLabels: axisLabels(texts, /left|right/).some((mark) => {
      const labels = shown(mark).sort((a, b) => Number(a.y) - Number(b.y));
      return labels.some(
        ({ y, fontSize }, i) => Number(labels[i + 1]?.y) - Number(y) < Number(fontSize),
      );
    }),
  };
}

const largest = (numbers: number[]): number => numbers.reduce((a, b) => Math.max(a, b), 0);
const smallest = (numbers: number[]): number => numbers.reduce((a, b) => Math.min(a, b), Infinity);

/** Where the group that holds a mark starts in the drawing. */
function originOf({ group }: SceneMark, axis: "x" | "y"): number {
  return group ? originOf(group.mark, axis) + (group[axis] ?? 0) : 0;
}

/** Vega hides a label by making it transparent. */
function shown({ items }: SceneMark): SceneItem[] {
  return items.filter(({ opacity, text }) => opacity !== 0 && String(text ?? "") !== "");
}

function widthOf(item: SceneItem): number {
  return largest([item.text].flat().map((line) => measureText(item as TextStyle, line)));
}

function axisLabels(texts: SceneMark[], side: RegExp): SceneMark[] {
  return texts.filter(
    ({ role, group }) => role === "axis-label" && side.test(String(group.orient)),
  );
}

function textsIn(mark: SceneMark, role: RegExp): SceneItem[] {
  return marksIn(mark).flatMap((inner) => (role.test(inner.role) ? shown(inner) : []));
}

function titlesIn(mark: SceneMark): SceneItem[] {
  return textsIn(mark, /^(title-text|axis-title)$/).filter(({ angle }) => !angle);
}

/** Texts at one `x` count as one, as wide as the widest of them. */
function stretchOf(mark: SceneMark): number {
  const needs = new Map<number, number>();
  for (const item of shown(mark)) {
    const slope = Math.abs(Math.sin((Number(item.angle ?? 0) * Math.PI) / 180));
    // Rotated texts are parallel, so each needs only the height of a line.
    const need = Math.min(widthOf(item) + textGap, (Number(item.fontSize) * 1.1) / slope);
    needs.set(item.x ?? 0, Math.max(need, needs.get(item.x ?? 0) ?? 0));
  }
  const sorted = [...needs].sort(([a], [b]) => a - b);
  return largest(
    sorted.slice(1).map(([x, need], i) => {
      const [xBefore, needBefore] = sorted[i] as [number, number];
      return (need + needBefore) / 2 / (x - xBefore);
    }),
  );
}

/** A plot is a group that holds a mark of the data. */
function panelsOf(marks: SceneMark[]): Measures["panels"] {
  const rows = new Map<number, Map<number, number>>();
  for (const mark of marks) {
    if (mark.role !== "mark" || !mark.group?.width) continue;
    const [x, y] = [originOf(mark, "x"), Math.round(originOf(mark, "y"))];
    rows.set(y, (rows.get(y) ?? new Map()).set(x, mark.group.width));
  }
  const [longest = []] = Array.from(rows.values(), (row) => [...row]).sort(
    (a, b) => b.length - a.length,
  );
  const count = Math.max(longest.length, 1);
  const span = longest.reduce((sum, [, width]) => sum + width, 0);
  const extent =
    largest(longest.map(([x, width]) => x + width)) - smallest(longest.map(([x]) => x));
  return { count, width: span / count || 1, gap: count > 1 ? (extent - span) / (count - 1) : 0 };
}
