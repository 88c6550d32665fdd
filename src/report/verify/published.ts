import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../../common/errors.ts";
import { maxPageMb } from "../../notebook/limits.ts";
import { maxPageBytes } from "../render/draft/page-size.ts";
import { embeddedIds } from "../render/page/page.ts";
import { generatorName, type Manifest, type Results } from "../results/results.ts";
import { parseManifest, parseResults, requireKnownFormat, unreadable } from "./formats.ts";

export interface Published {
  results: Results;
  /** A results.json may come without its manifest, and has no page. */
  manifest?: Manifest;
  page?: string;
  /** The two files beside the page, if their folder was named. */
  beside?: { results: Results; manifest: Manifest };
}

const foreign = `is not a report made by ${generatorName}. Name its index.html or results.json.`;
const generatorTag = new RegExp(
  `<meta name="generator" content="${generatorName}" data-format="(\\d+)">`,
);

/** Reads an index.html, a results.json, or a folder with all three files of a report. */
export function readPublished(path: string): Published {
  if (!existsSync(path))
    unreadable(path, 'does not exist. Name a report, or run "lost-reply build".');
  if (statSync(path).isDirectory()) return readFolder(path);
  const text = readText(path);
  return text.trimStart().startsWith("{") ? readResults(text, path) : readPage(text, path);
}

/** Git and editors change these, and no browser or JSON parser can tell. */
export function withPlainLineEnds(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\n" || text[end - 1] === "\r") end--;
  return text.slice(0, end).replaceAll("\r\n", "\n");
}

function readText(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) unreadable(path, "does not exist. To check one file of a report, name that file.");
  if (!stats.isFile()) unreadable(path, foreign);
  // Git may have turned each "\n" into "\r\n", which at most doubles the size of a built page.
  const mayFit = stats.size <= 2 * maxPageBytes;
  const text = mayFit ? withPlainLineEnds(new TextDecoder().decode(readFileSync(path))) : undefined;
  if (text === undefined || text.length > maxPageBytes) {
    unreadable(path, `is larger than the limit of ${maxPageMb} MB.`);
  }
  if (text.trim() === "") unreadable(path, "is empty.");
  return text;
}

function readFolder(dir: string): Published {
  function read<T>(name: string, parse: (text: string, path: string) => T): T {
    return parse(readText(join(dir, name)), join(dir, name));
  }
  return {
    ...read("index.html", readPage),
    beside: {
      results: read("results.json", parseResults),
      manifest: read("manifest.json", parseManifest),
    },
  };
}

function readResults(text: string, path: string): Published {
  const results = parseResults(text, path);
  const beside = join(dirname(path), "manifest.json");
  // In a downloads folder, a file with that name may belong to something else.
  return { results, manifest: attempt(() => parseManifest(readText(beside), beside)) };
}

/** A text search is safe: a page that misleads it differs from the rerun's page, and fails. */
function readPage(page: string, path: string): Published {
  const format = generatorTag.exec(page)?.[1] ?? unreadable(path, foreign);
  requireKnownFormat(Number(format), path);
  if (!page.includes("</html>")) unreadable(path, "is truncated: it does not end with </html>.");
  const embedded = (id: string): string => {
    const startTag = `<script type="application/json" id="${id}">`;
    const start = page.lastIndexOf(startTag);
    return start < 0 ? "" : page.slice(start + startTag.length, page.indexOf("</script>", start));
  };
  return {
    results: parseResults(embedded(embeddedIds.results), path),
    manifest: parseManifest(embedded(embeddedIds.manifest), path),
    page,
  };
}
