import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { didYouMean } from "../../common/nearest-name.ts";
import { UsageError } from "../../common/usage-error.ts";
import { withWorkspace } from "../execute/workspace.ts";
import { type Generated, generate, type RunSettings } from "../generate.ts";
import { keepFailedCase } from "../publish/failed-case.ts";
import type { ChapterFile } from "../read/chapter.ts";
import { listChapters, stemOf } from "../read/list-chapters.ts";
import { renderPage } from "../render/page.ts";
import { compareResults, type Difference, wholeChapter } from "../results/compare.ts";
import type { Results } from "../results/results.ts";
import { type Changes, compareManifests } from "./changes.ts";
import { parsePage } from "./dom.ts";
import { unreadable } from "./formats.ts";
import { matchesManifest, type Published, readPublished } from "./published.ts";
import { compareShown } from "./shown-items.ts";
import { compareWholePage, frame } from "./whole-page.ts";

export interface VerifyOptions extends RunSettings {
  chaptersDir: string;
  publishedPath: string;
  only?: string;
}

export interface Verdict {
  /** The results of the chapters that were rerun. */
  rerun: Results["chapters"];
  differences: Difference[];
  /** Absent if the report came without a manifest. */
  changes?: Changes;
  /** How much of what a reader sees was compared. */
  depth: "stored results" | "shown results" | "everything";
}

export async function verify(options: VerifyOptions): Promise<Verdict> {
  const files = listChapters(options.chaptersDir);
  const name = options.only === undefined ? undefined : chooseChapter(options.only, files);
  const published = readPublished(options.publishedPath);
  const others = published.results.chapters;
  if (!files.some((file) => Object.hasOwn(others, file.name))) {
    const [theirs, ours] = [Object.keys(others), files.map((file) => file.name)].map(
      (names) => JSON.stringify(names.slice(0, 3)).slice(1, -1) + (names.length > 3 ? ",…" : ""),
    );
    unreadable(
      options.publishedPath,
      `is a report of other chapters (${theirs}), not of these (${ours}). Name its own with --chapters.`,
    );
  }
  const report = await withWorkspace((workspace) =>
    generate(files, {
      ...options,
      workspace,
      only: name === undefined ? name : { name, others },
    }).catch(async (error) => {
      await keepFailedCase(error, () => mkdtempSync(join(tmpdir(), "lost-reply-case-")));
      throw error;
    }),
  );
  return judge(published, report, name);
}

/** By its file name, its path, its name without ".md", or the number that the name starts with. */
function chooseChapter(wanted: string, files: ChapterFile[]): string {
  const stem = stemOf(basename(wanted)).normalize();
  const names = files.map(({ name }) => name);
  const exact = names.find((name) => stemOf(name) === stem);
  const near = names.filter((name) => {
    const [, number, rest] = /^(\d+)[-_. ]*(.*)$/s.exec(stemOf(name)) ?? [];
    return rest === stem || (/^\d+$/.test(stem) && Number(number) === Number(stem));
  });
  const found = exact ?? (near.length === 1 ? near[0] : undefined);
  if (found) return found;
  throw new UsageError(`--only: "${wanted}" does not name one chapter.${didYouMean(stem, names)}`);
}

function judge(published: Published, report: Generated, only: string | undefined): Verdict {
  const { manifest, page } = published;
  const chosen = ({ chapters }: Results): Results["chapters"] =>
    Object.fromEntries(Object.entries(chapters).filter(([name]) => (only ?? name) === name));
  const rerun = chosen(report.results);
  const differences = compareResults(chosen(published.results), rerun);
  const changes = manifest && compareManifests(manifest, report.manifest, only !== undefined);
  // With the published manifest in it, the page that these results deserve is the published one.
  const html = renderPage({ ...report, manifest: manifest ?? report.manifest });
  if (!page || !manifest || !changes)
    return { rerun, differences, changes, depth: "stored results" };

  const ours = parsePage(html);
  const known = new Set(differences.map(({ chapter, item }) => `${chapter}/${item}`));
  const isNew = ({ chapter, item }: Difference): boolean =>
    !known.has(`${chapter}/${item}`) && !known.has(`${chapter}/${wholeChapter}`);
  const shown = compareShown(page, ours, reordered(published.results.chapters, rerun));
  const found = differences.concat(
    shown.filter((it) => (only ?? it.chapter) === it.chapter && isNew(it)),
  );
  if (found.length === 0 && only === undefined && !matchesManifest(published.results, manifest)) {
    const hashes = { published: manifest.resultsSha256, rerun: report.manifest.resultsSha256 };
    found.push({ chapter: frame, item: "the hash of the results", ...hashes });
  }
  if (changes.inputs.length + changes.renderer.length > 0) {
    return { rerun, differences: found, changes, depth: "shown results" };
  }
  // Where a result differs, the markup around it would only repeat that.
  const differing = new Set(found.flatMap(({ chapter }) => [chapter, frame]));
  const rest = compareWholePage(
    page,
    ours,
    (part) => (only ?? part) === part && !differing.has(part),
  );
  return { rerun, differences: found.concat(rest), changes, depth: "everything" };
}

/** The chapters whose results now come in another order. Moving a cell changes no number. */
function reordered(published: Results["chapters"], rerun: Results["chapters"]): string[] {
  const order = (chapters: Results["chapters"], name: string): string =>
    JSON.stringify(Object.keys(chapters[name] ?? {}));
  return Object.keys(rerun).filter((name) => order(published, name) !== order(rerun, name));
}
