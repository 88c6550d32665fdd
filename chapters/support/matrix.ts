// Every protocol against each family of faults, as one table whose cells lead to their diagrams.
import { type RichCell, table } from "lost-reply/notebook";
import type { Verdict } from "lost-reply/simulator";
import {
  confirm,
  examine,
  type Finding,
  faultsIn,
  showFailure,
  verdictCell,
} from "./counterexamples.ts";

export const crashes = ["crash", "receiver-crash", "failed-transaction", "lost-commit-reply"];
export const networkFaults = [
  "lost-request",
  "lost-reply",
  "late-request",
  "error-reply",
  "repeated-request",
];

/** Four columns are as many as a phone can show. */
const HEADINGS = {
  protocol: "Protocol",
  crashes: "Crashes",
  network: "Network faults",
  twoWorkers: "Two workers, no fault",
  expiry: "Lost reply and receipt expiry",
};

/** The chapter draws these protocols under these faults. The appendix draws the rest. */
const STORIES = {
  receiptApart: ["outbox-receipt-first", "receiver-crash"],
  earlyLookup: ["reconcile-no-dedup", "late-request"],
  closedEpoch: ["outbox-epoch", "receipt-expiry"],
  freshKey: ["outbox-fresh-key", "lost-reply"],
} as const;

/** One search of a built-in protocol. Its cause is a fault, a family of faults or a second worker. */
interface Search {
  readonly cause: string;
  readonly verdict: Verdict;
}

/** For each protocol, and then for each cause, what the search found. */
type Matrix = Record<string, Record<string, Finding>>;

/** Confirms each search's counterexamples by replay, and groups the searches by protocol. */
export async function confirmAll(searches: readonly Search[]): Promise<Matrix> {
  const matrix: Matrix = {};
  for (const { cause, verdict } of searches) {
    const { protocol } = verdict;
    matrix[protocol] = { ...matrix[protocol], [cause]: await confirm(protocol, verdict) };
  }
  return matrix;
}

export function showMatrix(matrix: Matrix, options: { label: string; caption: string }): void {
  const rows = Object.entries(matrix).map(([protocol, row]) => ({
    protocol,
    ...mapValues(row, tableCell),
  }));
  table(rows, { ...options, columns: HEADINGS, rowHeaders: true });
}

/** The words in each cell of the table, such as "duplicate, lost" or "none". */
export function wordsIn(matrix: Matrix): Record<string, Record<string, string>> {
  return mapValues(matrix, (row) => mapValues(row, wordsOf));
}

/** For each protocol, the causes under which it has a violation. */
export function breakingCauses(matrix: Matrix): Record<string, string[]> {
  return mapValues(matrix, (row) =>
    Object.entries(row)
      .filter(([, { failures }]) => failures.length > 0)
      .map(([cause]) => cause),
  );
}

export async function showStory(story: keyof typeof STORIES, caption: string): Promise<void> {
  const [protocol, fault] = STORIES[story];
  const finding = await examine(protocol, { faults: [fault], budget: 2, workers: 1 });
  showFailure(finding, { label: labelOf(protocol, fault), caption });
}

/** Draws each failure, folded, except for those that `showStory` draws. */
export function showOtherFailures(matrix: Matrix): void {
  for (const [protocol, row] of Object.entries(matrix)) {
    for (const [cause, finding] of Object.entries(row)) {
      if (finding.failures.length === 0 || isStory(protocol, cause)) continue;
      const fold = `${protocol}, ${cause.replace("-", " ")}`;
      const caption = `${fold}: ${finding.summary}.`;
      showFailure(finding, { label: labelOf(protocol, cause), fold, caption });
    }
  }
}

function isStory(protocol: string, cause: string): boolean {
  return Object.values(STORIES).some(([name, fault]) => name === protocol && fault === cause);
}

function labelOf(protocol: string, cause: string): string {
  return `fig-${protocol}-${cause}`;
}

function wordsOf({ failures }: Finding): string {
  return failures.map(({ violation }) => violation).join(", ") || "none";
}

/** A failure with one cause has a diagram on the page. One with two opens in the playground. */
function tableCell(finding: Finding): RichCell {
  const cell = { ...verdictCell(finding), text: wordsOf(finding) };
  const [failure] = finding.failures;
  if (!failure) return cell;
  const title = `${finding.protocol}: ${finding.summary}`;
  const faults = faultsIn(failure.schedule);
  if (faults.length > 1) return { ...cell, title };
  const cause = faults[0] ?? "two-workers";
  return { ...cell, title, href: `#${labelOf(finding.protocol, cause)}` };
}

function mapValues<T, U>(record: Record<string, T>, change: (value: T) => U): Record<string, U> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}
