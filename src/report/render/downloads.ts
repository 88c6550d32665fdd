import { statSync } from "node:fs";
import { basename, extname, resolve } from "node:path";
import { unescape as decode } from "node:querystring";
import { decodeText, readBytes } from "../../notebook/read-file.ts";
import { isInside, portablePath } from "../paths.ts";
import { escapeHtml } from "./html.ts";
import { leavesPage } from "./links.ts";
import type { PageBudget } from "./page-size.ts";

interface Folder {
  chaptersDir: string;
  track(path: string): void;
  budget: PageBudget;
}

/** Git changes the line ends of these from one system to the next, and the page must not follow. */
const textTypes: Record<string, string> = {
  ".csv": "text/csv",
  ".js": "text/plain",
  ".json": "application/json",
  ".jsonl": "text/plain",
  ".sql": "text/plain",
  ".svg": "image/svg+xml",
  ".ts": "text/plain",
  ".tsv": "text/tab-separated-values",
  ".txt": "text/plain",
  ".xml": "text/plain",
  ".yaml": "text/plain",
  ".yml": "text/plain",
};

/** If a link names a file beside the chapter, the attributes that make it a download of that file. */
export function downloadAttributes(
  href: string,
  { chaptersDir, track, budget }: Folder,
): string | undefined {
  const name = decode(href.replace(/[?#].*/s, ""));
  if (leavesPage(href) || /^$|^[a-z][\w+.-]*:|\.md$/i.test(name)) return undefined;
  const path = resolve(chaptersDir, name);
  if (!isInside(chaptersDir, path)) return undefined;
  track(path);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  if (/(^|\/)\./.test(portablePath(chaptersDir, path))) {
    throw new Error(
      `This link would publish the hidden file "${name}". If you mean to, rename it.`,
    );
  }
  if (statSync(`${path}-wal`, { throwIfNoEntry: false })?.size) {
    throw new Error(`The download would lack the rows in "${name}-wal". Close the database first.`);
  }
  const bytes = readBytes(path, name);
  const type = textTypes[extname(name).toLowerCase()];
  const content = Buffer.from((type && decodeText(bytes)) || bytes);
  const url = budget.dataUrl(type ?? "application/octet-stream", content);
  return ` href="${url}" download="${escapeHtml(basename(path))}"`;
}
