import { count } from "../common/count.ts";
import { firstFew } from "../common/first-few.ts";
import { type Change, hasOtherSources } from "../report/verify/changes.ts";
import type { Verification } from "../report/verify/judge.ts";
import { describeDifferences, printable } from "./differences.ts";
import { summarise } from "./summary.ts";

const maxListed = 20;

/** What `verify` prints. The last line holds the outcome, since it may be the only one that is read. */
export function describeVerification(
  verification: Verification,
  path: string,
  needsSameInputs: boolean,
): { text: string; exitCode: number } {
  const { changes, differences } = verification;
  const versions = [...(changes?.runtime ?? []), ...(changes?.renderer ?? [])];
  const [exitCode, ...conclusion] = conclude(verification, path, needsSameInputs);
  const lines = [
    ...list("Other versions than the published ones:", versions.map(describeVersion)),
    ...list("Inputs that are not the published ones:", (changes?.inputs ?? []).map(describeInput)),
    describeDifferences(differences, ["published", "rerun"]),
    ...conclusion,
  ];
  return { text: lines.filter(Boolean).join("\n"), exitCode };
}

function conclude(
  { outcome, differences, changes, rerun, hasPage }: Verification,
  path: string,
  needsSameInputs: boolean,
): [exitCode: number, ...lines: string[]] {
  if (outcome === "differs") {
    return [1, `Not verified: ${count(differences.length, "difference")} from ${path}.`];
  }
  if (needsSameInputs && hasOtherSources(changes)) {
    const why = changes ? "was not built from these inputs" : "has no manifest.json beside it";
    return [1, `Stale: the results agree, but ${path} ${why}. Build it again.`];
  }
  if (outcome === "other sources") {
    const cause = changes?.inputs.length ? "inputs" : "renderer versions";
    return [
      3,
      'If this report is yours, run "lost-reply build". If it is not, get the source that it was built',
      'from, run "npm ci" there and verify again. If you have that source already, the page was edited.',
      `Not verified: the results agree (${summarise(rerun)}), but the rest of ${path} differs. Its manifest lists other ${cause} than yours.`,
    ];
  }
  if (outcome === "one chapter") {
    return [
      3,
      `Partly checked: ${Object.keys(rerun)} agrees (${summarise(rerun)}). The rest of ${path} was not checked; to verify it, leave out --only.`,
    ];
  }
  return [
    0,
    `Verified ${path}: ${summarise(rerun)}.${hasPage ? "" : " The page was not checked."}`,
  ];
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
