import { isDeepStrictEqual } from "node:util";
import { hashContent } from "../../notebook/read-file.ts";
import type { ChapterError } from "../base/problem.ts";
import type { Generated } from "../pipeline/generate.ts";
import { renderPage } from "../render/page/page.ts";
import { compareResults, type Difference } from "../results/compare.ts";
import { jsonText, type Manifest, type Results } from "../results/results.ts";
import { type Changes, compareManifests, hasOtherSources, withStatedVersions } from "./changes.ts";
import { type Published, withPlainLineEnds } from "./published.ts";

export interface Verification {
  /**
   * - `verified`: all of the named file agrees with the rerun.
   * - `differs`: a claim is false, a result differs, or the page does although its sources are the local ones.
   * - `other sources`: the stored results agree, and the page differs, as do its inputs or renderers.
   * - `one chapter`: the stored results of the chapter that was rerun agree, and the rest is unchecked.
   */
  outcome: "verified" | "differs" | "other sources" | "one chapter";
  /** The results of the chapters that were rerun, on both sides. */
  published: Results["chapters"];
  rerun: Results["chapters"];
  differences: Difference[];
  falseClaims?: ChapterError;
  /** Where the cases' files were kept, if that was asked for. */
  cases?: { dir: string; files: number };
  /** Absent if the report came without a manifest. */
  changes?: Changes;
  hasPage: boolean;
}

/**
 * A page passes only if its text equals that of the rerun's page. What its manifest says about its
 * inputs can change the reason for a failure, but never skips a check.
 */
export function compareReport(published: Published, report: Generated): Verification {
  const { manifest, page } = published;
  const { falseClaims } = report;
  const isPartial = report.rendered.length < report.chapters.length;
  const rerun = report.results.chapters;
  const before = Object.fromEntries(
    Object.entries(published.results.chapters).filter(
      ([name]) => !isPartial || Object.hasOwn(rerun, name),
    ),
  );
  const changes = manifest && compareManifests(manifest, report.manifest, isPartial);
  const differences = [...compareResults(before, rerun), ...compareBeside(published)];
  const found = {
    published: before,
    rerun,
    differences,
    changes,
    falseClaims,
    hasPage: page !== undefined,
  };

  // A false claim fails even if the published value is the same.
  if (falseClaims || differences.length > 0) return { ...found, outcome: "differs" };
  if (isPartial) return { ...found, outcome: "one chapter" };
  const edit = page !== undefined && manifest && comparePage(page, manifest, report);
  if (!edit) return { ...found, outcome: "verified" };
  const outcome = hasOtherSources(changes) ? "other sources" : "differs";
  return { ...found, outcome, differences: [edit] };
}

function comparePage(page: string, manifest: Manifest, report: Generated): Difference | undefined {
  const ours = renderPage({ ...report, manifest: withStatedVersions(report.manifest, manifest) });
  return firstDifference(withDownloadsHashed(page), withDownloadsHashed(withPlainLineEnds(ours)));
}

/** The page holds a copy of the other two files, whatever it was built from. */
function compareBeside({ beside, ...page }: Published): Difference[] {
  return (["results", "manifest"] as const).flatMap((name) => {
    if (!beside || isDeepStrictEqual(beside[name], page[name])) return [];
    const found = firstDifference(jsonText(beside[name]), jsonText(page[name] ?? null));
    const where = "against the copy in index.html";
    return { item: "its content", ...found, chapter: `${name}.json`, where };
  });
}

/** The first line on which two texts differ, if they do. */
function firstDifference(published: string, rerun: string): Difference | undefined {
  if (published === rerun) return undefined;
  const [theirs, ours] = [published.split("\n"), rerun.split("\n")];
  const row = [...theirs, undefined].findIndex((line, index) => line !== ours[index]);
  const item = `the first difference is on line ${row + 1}`;
  return { chapter: "index.html", item, published: theirs[row], rerun: ours[row] };
}

/** A download is compared as its input is hashed, because Git changes a text file's line ends. */
function withDownloadsHashed(page: string): string {
  return page.replace(
    /(?<= href="data:application\/octet-stream;base64,)[A-Za-z0-9+/]*={0,2}(?=" download=")/g,
    (content) => hashContent(Buffer.from(content, "base64")),
  );
}
