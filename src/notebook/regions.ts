import { didYouMean } from "../common/wording.ts";

interface RegionTarget {
  path: string;
  /** Without a name, the whole file. */
  name?: string;
}

interface Marker {
  isEnd: boolean;
  name: string;
  hasCommentSign: boolean;
}

const markerLine =
  /^\s*(\/\/|\/\*|--|#|<!--)?\s*#(end)?region(?:\s+(?![\s=:{])(.*?))??\s*(?:\*\/|-->)?\s*$/;

export function parseRegionTarget(target: string): RegionTarget {
  const text = target.replaceAll("\\", "/");
  const hash = text.lastIndexOf("#");
  return hash < 0 ? { path: text } : { path: text.slice(0, hash), name: text.slice(hash + 1) };
}

/** The lines between `#region name` and its `#endregion`, unindented and without inner markers. */
export function extractRegion(source: string, { path, name }: RegionTarget): string {
  const lines = source.split("\n");
  const markers = findMarkers(lines, name);
  const between = (start: number, end: number): string =>
    unindent(lines.slice(start, end).filter((_, index) => !markers[start + index]));
  if (name === undefined) return between(0, lines.length);
  const names = markers.map((marker) => (marker?.isEnd ? undefined : marker?.name));
  const start = names.indexOf(name);
  if (start < 0) {
    const known = names.filter((each) => each !== undefined);
    throw new Error(`"${path}" has no "#region ${name}".${didYouMean(name, known)}`);
  }
  if (names.lastIndexOf(name) !== start) throw new Error(`"${path}" has two regions "${name}".`);
  let depth = 0;
  for (let index = start; index < lines.length; index++) {
    const marker = markers[index];
    if (marker) depth += marker.isEnd ? -1 : 1;
    if (depth === 0) return between(start, index);
  }
  throw new Error(`The region "${name}" in "${path}" has no "#endregion".`);
}

/**
 * The marker on each line, if any. A bare `#region x` is one in C#, but a selector in CSS. So it
 * counts only if it is the `wanted` region, or if the file also has a bare `#endregion`.
 */
function findMarkers(lines: string[], wanted: string | undefined): (Marker | undefined)[] {
  const found = lines.map((line): Marker | undefined => {
    const [whole, sign, end, name = ""] = markerLine.exec(line) ?? [];
    return whole ? { isEnd: Boolean(end), name, hasCommentSign: Boolean(sign) } : undefined;
  });
  if (found.some((marker) => marker?.isEnd && !marker.hasCommentSign)) return found;
  return found.map((marker) =>
    marker?.hasCommentSign || marker?.name === wanted ? marker : undefined,
  );
}

function unindent(lines: string[]): string {
  const indent = lines
    .filter((line) => line.trim() !== "")
    .reduce((least, line) => Math.min(least, line.search(/\S/)), Number.POSITIVE_INFINITY);
  return lines
    .map((line) => line.slice(indent))
    .join("\n")
    .replace(/^\n+/, "")
    .trimEnd();
}
