// Vega's scene graph: what it has drawn. Its type declarations leave most of this out.
import type { Bounds, View } from "vega";

export type Row = Record<string, unknown>;

export interface Scale {
  (value: unknown): unknown;
  type: string;
  domain(): unknown[];
  clamp?(): boolean;
}

export interface SceneItem {
  datum: Row;
  bounds: Bounds;
  mark: SceneMark;
  x?: number;
  y?: number;
  width?: number;
  /** Only a group has these. */
  items?: SceneMark[];
  context?: { scales: Record<string, { value: Scale }> };
  [property: string]: unknown;
}

export interface SceneMark {
  marktype: string;
  /** "mark" for the data, and otherwise such as "axis-label" or "legend". */
  role: string;
  name?: string;
  clip?: unknown;
  group: SceneItem;
  items: SceneItem[];
}

export function sceneMarks(view: View): SceneMark[] {
  return marksIn((view.scenegraph() as unknown as { root: SceneMark }).root);
}

/** A mark, and all the marks inside it. */
export function marksIn(mark: SceneMark): SceneMark[] {
  const groups = mark.marktype === "group" ? mark.items : [];
  return [mark, ...groups.flatMap(({ items = [] }) => items.flatMap(marksIn))];
}

/** The marks that show rows, and not an axis, a legend or a title. */
export function dataMarks(view: View): SceneMark[] {
  return sceneMarks(view).filter(({ role, marktype }) => role === "mark" && marktype !== "group");
}

/** A line or an area is one element, however many rows it shows. */
export function isPath({ marktype }: SceneMark): boolean {
  return ["line", "area", "trail"].includes(marktype);
}

/** Adds round symbols to the group of a line, and returns them. */
export function addPoints(line: SceneMark, role: string, points: object[]): SceneItem[] {
  const mark: SceneMark = { ...line, marktype: "symbol", role, name: undefined };
  mark.items = points.map((point) => ({ ...point, mark }) as unknown as SceneItem);
  if (points.length > 0) line.group.items?.push(mark);
  return mark.items;
}
