import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, inject } from "vitest";
import { bin } from "../../cli/testing/command.ts";
import { withLocks } from "../../common/lock.ts";
import { packageDir } from "../../common/sources.js";

async function buildInto(dir, chaptersDir) {
  const page = join(dir, "build/index.html");
  const places = [chaptersDir, "--out", join(dir, "build"), "--runs", join(dir, "runs")];
  if (!existsSync(page)) await promisify(execFile)(process.execPath, [bin, "build", ...places]);
  return { dir: join(dir, "build"), url: pathToFileURL(page).href };
}

/** Builds chapters into a temporary folder before the suite. Then `dir` and `url` are set. */
export function builtReport(chaptersIn) {
  const report = {};
  let dir = "";
  beforeAll(async () => {
    dir = mkdtempSync(join(tmpdir(), "lost-reply-page-"));
    Object.assign(report, await buildInto(dir, chaptersIn(dir)));
  }, 600_000);
  afterAll(() => dir && rmSync(dir, { recursive: true, force: true }));
  return report;
}

/** The same for our own report. The first test file builds it, and the others share that build. */
export function ourReport() {
  const report = {};
  beforeAll(async () => {
    const dir = inject("sharedDir");
    const build = () => buildInto(dir, join(packageDir, "chapters"));
    Object.assign(report, await withLocks([dir], build));
  }, 600_000);
  return report;
}

/** Our page without the text of its other chapters, which loads in half the time. */
export function chapterOfOurReport(name) {
  const [whole, report] = [ourReport(), {}];
  beforeAll(() => {
    const page = readFileSync(join(whole.dir, "index.html"), "utf8");
    const [top, ...sections] = page.split(/^(?=<section class="(?:chapter|back-matter)")/m);
    const chapter = sections.find((html) => html.includes(`data-chapter="${name}"`));
    const path = join(inject("sharedDir"), `${name}.html`);
    // The scripts follow the last section.
    writeFileSync(path, top + chapter + sections.at(-1));
    report.url = pathToFileURL(path).href;
  });
  return report;
}
