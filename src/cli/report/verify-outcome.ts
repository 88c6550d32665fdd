import { count, firstFew } from "../../common/wording.ts";
import { displayPath } from "../../report/base/problem.ts";
import { type Change, hasOtherSources } from "../../report/verify/changes.ts";
import type { Verification } from "../../report/verify/compare-report.ts";
import { describeDifferences, printable, summarise } from "./differences.ts";
import { resultsSideBySide } from "./results-side-by-side.ts";

const maxListed = 20;

interface Flags {
  only?: string;
  sameInputs?: boolean;
}

/** What `verify` prints. The last line holds the outcome, since it may be the only one that is read. */
export function describeVerification(
  verification: Verification,
  path: string,
  flags: Flags,
): { text: string; exitCode: number } {
  const { outcome, changes, differences, published, rerun, cases, hasPage } = verification;
  const versions = [...(changes?.runtime ?? []), ...(changes?.renderer ?? [])];
  const [exitCode, ...conclusion] = conclude(verification, path, flags);
  const isListed = flags.only !== undefined;
  const lines = [
    outcome !== "differs" && changes && hasOtherSources(changes)
      ? "The results agree with those that the report stores, but the report was built from other sources."
      : "",
    ...list("Inputs that are not the published ones:", (changes?.inputs ?? []).map(describeInput)),
    ...list("Other versions than the published ones:", versions.map(describeVersion)),
    isListed ? resultsSideBySide(published, rerun) : "",
    // Without a page, every difference is in that list already.
    isListed && !hasPage ? "" : describeDifferences(differences, ["published", "rerun"]),
    cases ? describeCases(cases) : "",
    ...conclusion,
  ];
  return { text: lines.filter(Boolean).join("\n"), exitCode };
}

function conclude(
  { outcome, differences, falseClaims, changes, rerun, hasPage }: Verification,
  path: string,
  { sameInputs }: Flags,
): [exitCode: number, ...lines: string[]] {
  if (outcome === "differs") {
    const refuted = falseClaims ? `${count(falseClaims.problems.length, "false claim")}, and ` : "";
    return [1, `Not verified: ${refuted}${count(differences.length, "difference")} from ${path}.`];
  }
  if (sameInputs && hasOtherSources(changes)) {
    const why = changes ? "was not built from these inputs" : "has no manifest.json beside it";
    return [1, `Stale: the results agree, but ${path} ${why}. Build it again.`];
  }
  if (outcome === "other sources") {
    const cause = changes?.inputs.length ? "inputs" : "renderer versions";
    return [
      3,
      'If this report is yours, run "lost-reply build". If it is not, get the source that it was built',
      'from, run "npm ci" there and verify again. Only that can show that nobody edited the page.',
      `Not verified: the stored results agree (${summarise(rerun)}), but the page ${path} differs, perhaps in a number that it shows. Its manifest lists other ${cause} than yours.`,
    ];
  }
  if (outcome === "one chapter") {
    const chapter = `${Object.keys(rerun)} (${summarise(rerun)})`;
    return hasPage
      ? [
          3,
          `Partly checked: the stored results of ${chapter} agree. What ${path} shows was not compared. For that, leave out --only.`,
        ]
      : [0, `The numbers of ${chapter} agree with ${path}. Nothing else was checked.`];
  }
  return [
    0,
    `Verified ${path}: ${summarise(rerun)}.${hasPage ? "" : " The page was not checked."}`,
  ];
}

function describeCases({ dir, files }: NonNullable<Verification["cases"]>): string {
  return files > 0
    ? `The files of each case are in ${displayPath(dir)}`
    : "No case left files, so --runs had nothing to keep.";
}

function list(heading: string, entries: string[]): string[] {
  if (entries.length === 0) return [];
  return [heading, ...firstFew(entries, maxListed, printable).map((line) => `  ${line}`)];
}

function describeVersion({ name, published = "none", rerun = "none" }: Change): string {
  return `${name}: published ${published}, rerun ${rerun}`;
}

function describeInput({ name, published, rerun }: Change): string {
  if (published === undefined) return `${name} (new)`;
  return `${name} (${rerun === undefined ? "no longer used" : "changed"})`;
}
