import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { unescape as decode } from "node:querystring";
import { entryPoints } from "../../../common/package-info.ts";
import { readBytes } from "../../../notebook/read-file.ts";
import { isInside, portablePath } from "../../base/paths.ts";
import { isReportFile } from "../../publish/report-files.ts";
import { leavesPage, namesReportFile } from "./links.ts";

/** The file beside the chapter that a link names, if it names one. */
export function readDownload(
  href: string,
  chaptersDir: string,
  track: (path: string) => void,
): { path: string; bytes: Buffer } | undefined {
  // A file of our own package follows from its source, so it is no input of the report.
  const own = entryPoints().get(href);
  if (own) return { path: own, bytes: readBytes(own, href) };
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
  return { path, bytes: readBytes(path, name) };
}

/** If the report is built into the chapters folder itself, the file there is the report's own. */
function isAuthorsFile(path: string): boolean {
  return existsSync(path) && !isReportFile(join(dirname(path), "index.html"));
}
