import { isDeepStrictEqual } from "node:util";
import { sha256 } from "../../common/sha256.ts";
import type { ChapterError } from "../base/problem.ts";
import type { Generated } from "../pipeline/generate.ts";
import { renderPage } from "../render/page/page.ts";
import { compareResults, type Difference, wholeChapter } from "../results/compare.ts";
import { jsonText } from "../results/json-text.ts";
import type { Results } from "../results/results.ts";
import { type Changes, compareManifests, hasOtherSources, withStatedVersions } from "./changes.ts";
import {
  firstDifference,
  firstDifferenceInChapter,
  orderOfFigures,
  withDownloadsHashed,
} from "./page-text.ts";
import { type Published, withPlainLineEnds } from "./published.ts";
import { compareShown } from "./shown-items.ts";

export interface Verification {
  /**
   * - `verified`: all of the named file agrees with the rerun.
   * - `differs`: a claim is false, a result differs, or the page does although its sources are the local ones.
   * - `other sources`: the results agree, and the page differs, as do its inputs or renderers.
   * - `one chapter`: the chapter that was rerun agrees, and the rest is unchecked.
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
export function compareReport(
  published: Published,
  report: Generated,
  only?: string,
): Verification {
  const { manifest, page, beside } = published;
  const chosen = ({ chapters }: Results): Results["chapters"] =>
    Object.fromEntries(Object.entries(chapters).filter(([name]) => (only ?? name) === name));
  const rerun = chosen(report.results);
  const changes = manifest && compareManifests(manifest, report.manifest, only !== undefined);
  const { falseClaims } = report;
  const verification = {
    published: chosen(published.results),
    rerun,
    changes,
    falseClaims,
    hasPage: page !== undefined,
  };
  const wrong = compareResults(verification.published, rerun);
  // A false claim fails even if the published value is the same.
  if (falseClaims) return { ...verification, outcome: "differs", differences: wrong };
  if (beside) wrong.push(...compareBeside(published, beside));
  if (page !== undefined && manifest) {
    const stated = withStatedVersions(report.manifest, manifest);
    const theirs = withDownloadsHashed(page);
    const order = only ? orderOfFigures(theirs) : undefined;
    const ours = withDownloadsHashed(
      withPlainLineEnds(renderPage({ ...report, manifest: stated, order })),
    );
    const edit = only
      ? firstDifferenceInChapter(theirs, ours, only)
      : firstDifference(theirs, ours);
    if (edit) wrong.push(...except(wrong, compareShown(theirs, ours, rerun)));
    if (wrong.length === 0) wrong.push(...compareHash(published));
    if (edit && wrong.length === 0) {
      const outcome = hasOtherSources(changes) ? "other sources" : "differs";
      return { ...verification, outcome, differences: [edit] };
    }
  }
  if (wrong.length > 0) return { ...verification, outcome: "differs", differences: wrong };
  return { ...verification, outcome: only ? "one chapter" : "verified", differences: [] };
}

/** Leaves out the items that are reported already: a wrong stored result is also shown wrongly. */
function except(known: Difference[], found: Difference[]): Difference[] {
  const names = new Set(known.map(({ chapter, item }) => `${chapter}/${item}`));
  return found.filter(({ chapter, item }) =>
    [item, wholeChapter].every((name) => !names.has(`${chapter}/${name}`)),
  );
}

function compareHash({ results, manifest }: Published): Difference[] {
  const [published, rerun] = [manifest?.resultsSha256, sha256(jsonText(results))];
  const item = "the hash of its results";
  return published === rerun ? [] : [{ chapter: "index.html", item, published, rerun }];
}

/** The page holds a copy of the other two files, whatever it was built from. */
function compareBeside(page: Published, beside: NonNullable<Published["beside"]>): Difference[] {
  return (["results", "manifest"] as const).flatMap((name) => {
    if (isDeepStrictEqual(beside[name], page[name])) return [];
    const found = firstDifference(jsonText(beside[name]), jsonText(page[name] ?? null));
    const where = "against the copy in index.html";
    return { item: "its content", ...found, chapter: `${name}.json`, where };
  });
}
