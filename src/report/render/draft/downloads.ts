import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { unescape as decode } from "node:querystring";
import { entryPoints } from "../../../common/package-info.ts";
import { readBytes } from "../../../notebook/read-file.ts";
import { isInside, portablePath } from "../../base/paths.ts";
import { isReportFile } from "../../publish/report-files.ts";
import { escapeHtml } from "./html.ts";
import { leavesPage, namesReportFile } from "./links.ts";
import type { PageBudget } from "./page-size.ts";

interface Folder {
  chaptersDir: string;
  track(path: string): void;
  budget: PageBudget;
  embedded: Map<string, Buffer>;
}

/** If a link names a file beside the chapter, the attributes that make it a download of that file. */
export function downloadAttributes(
  href: string,
  { chaptersDir, track, budget, embedded }: Folder,
): string | undefined {
  // A file of our own package follows from its source, so it is no input of the report.
  const own = entryPoints().get(href);
  if (own) return attributesOf(own, readBytes(own, href), budget);
  const name = decode(href.replace(/[?#].*/s, ""));
  if (leavesPage(href) || /^$|^[a-z][\w+.-]*:|\.md$/i.test(name)) return undefined;
  const path = resolve(chaptersDir, name);
  if (!isInside(chaptersDir, path)) return undefined;
  if (namesReportFile(href) && !isAuthorsFile(path)) return undefined;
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
  embedded.set(path, bytes);
  return attributesOf(path, bytes, budget);
}

function attributesOf(path: string, bytes: Buffer, budget: PageBudget): string {
  // The reader's browser saves the file under its own name, so it needs no type.
  const url = budget.dataUrl("application/octet-stream", bytes);
  return ` href="${url}" download="${escapeHtml(basename(path))}"`;
}

/** If the report is built into the chapters folder itself, the file there is the report's own. */
function isAuthorsFile(path: string): boolean {
  return existsSync(path) && !isReportFile(join(dirname(path), "index.html"));
}
