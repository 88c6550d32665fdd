// Vega's scene graph: what it has drawn. Its type declarations leave most of this out.
import type { View } from "vega";

export type Row = Record<string, unknown>;

export interface Scale {
  (value: unknown): unknown;
  type: string;
  domain(): unknown[];
  clamp?(): boolean;
}

interface Box {
  x1: number;
  y1: number;
  x2: number;
  y2: number;
}

export interface SceneItem {
  datum: Row;
  bounds: Box;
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

/** A mark, and where its group's origin lies in the drawing. */
export interface PlacedMark {
  mark: SceneMark;
  x: number;
  y: number;
}

export function sceneMarks(view: View): PlacedMark[] {
  const below = (mark: SceneMark, x: number, y: number): PlacedMark[] => [
    { mark, x, y },
    ...(mark.marktype === "group" ? mark.items : []).flatMap((group) =>
      (group.items ?? []).flatMap((inner) => below(inner, x + (group.x ?? 0), y + (group.y ?? 0))),
    ),
  ];
  return below((view.scenegraph() as unknown as { root: SceneMark }).root, 0, 0);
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
