import { hashContent } from "../../notebook/read-file.ts";
import type { FigureOrder } from "../render/draft/numbers.ts";
import type { Difference } from "../results/compare.ts";
import { attribute, findNode, parsePage, walk, withFilesHashed } from "./dom.ts";

const contextBefore = 60;
const contextAfter = 140;

/** Where two texts first differ, if they do. `startLine` is the line on which `published` starts. */
export function firstDifference(
  published: string,
  rerun: string,
  startLine: number = 1,
): Difference | undefined {
  if (published === rerun) return undefined;
  let [at, line] = [0, startLine];
  for (; published.charCodeAt(at) === rerun.charCodeAt(at); at++) {
    if (published[at] === "\n") line++;
  }
  const excerpt = (text: string): string =>
    text.slice(Math.max(at - contextBefore, 0), at + contextAfter);
  return {
    chapter: "index.html",
    item: `the first difference is on line ${line}`,
    published: excerpt(published),
    rerun: excerpt(rerun),
  };
}

/** As `firstDifference`, within one chapter of two pages. */
export function firstDifferenceInChapter(
  published: string,
  rerun: string,
  name: string,
): Difference | undefined {
  const [before, after] = [chapterText(published, name), chapterText(rerun, name)];
  return firstDifference(before.text, after.text, before.line);
}

function chapterText(html: string, name: string): { text: string; line?: number } {
  const page = withFilesHashed(html);
  const place = findNode(
    parsePage(page),
    (node) => node.nodeName === "section" && attribute(node, "data-chapter") === name,
  )?.sourceCodeLocation;
  return {
    text: place ? page.slice(place.startOffset, place.endOffset) : "",
    line: place?.startLine,
  };
}

/** A download is compared as its input is hashed, because Git changes a text file's line ends. */
export function withDownloadsHashed(page: string): string {
  return page.replace(
    /(?<= href="data:application\/octet-stream;base64,)[A-Za-z0-9+/]*={0,2}(?=" download=")/g,
    (content) => hashContent(Buffer.from(content, "base64")),
  );
}

export function orderOfFigures(page: string): FigureOrder {
  const chapters: FigureOrder = new Map();
  walk(parsePage(withFilesHashed(page)), new Map<string, number>(), (node, order) => {
    const chapter = attribute(node, "data-chapter");
    if (chapter !== undefined) return chapters.set(chapter, new Map()).get(chapter);
    const isImage = node.nodeName === "figure" && attribute(node, "class") === "image";
    const key = attribute(node, isImage ? "id" : "data-item");
    return key === undefined ? order : order.set(key, node.sourceCodeLocation?.startOffset ?? 0);
  });
  return chapters;
}
