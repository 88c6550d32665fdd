// Every protocol against each family of faults, as one table whose cells lead to their diagrams.
import { type RichCell, table } from "lost-reply/notebook";
import { type ExploreOptions, isFault, protocolNames } from "lost-reply/simulator";
import { examine, type Finding, showFailure, verdictCell } from "./counterexamples.ts";

const CRASHES = ["crash", "receiver-crash", "failed-transaction"];
const NETWORK = ["lost-request", "lost-reply", "late-request", "error-reply", "repeated-request"];

const alone = (faults: string[]): ExploreOptions => ({ faults, budget: 2, workers: 1 });
const TWO_WORKERS: ExploreOptions = { faults: [], workers: 2 };

/** Four columns are as many as a phone can show. */
const COLUMNS: Readonly<Record<string, ExploreOptions>> = {
  Crashes: alone(CRASHES),
  "Network faults": alone(NETWORK),
  "Two workers, no fault": TWO_WORKERS,
  "Lost reply and receipt expiry": alone(["lost-reply", "receipt-expiry"]),
};

/** The chapter draws these protocols under these faults. The appendix draws the rest. */
const STORIES = {
  receiptApart: ["outbox-receipt-first", "receiver-crash"],
  earlyLookup: ["reconcile-no-dedup", "late-request"],
  closedEpoch: ["outbox-epoch", "receipt-expiry"],
  freshKey: ["outbox-fresh-key", "lost-reply"],
} as const;

/** Each protocol's verdicts, in the order of the columns. */
type Matrix = Record<string, Finding[]>;

export async function exploreMatrix(): Promise<Matrix> {
  const matrix: Matrix = {};
  for (const protocol of protocolNames) {
    const row: Finding[] = [];
    for (const bounds of Object.values(COLUMNS)) row.push(await examine(protocol, bounds));
    matrix[protocol] = row;
  }
  return matrix;
}

export function showMatrix(matrix: Matrix, label: string, caption: string): void {
  const headings = Object.keys(COLUMNS);
  const rows = Object.entries(matrix).map(([protocol, row]) => ({
    Protocol: protocol,
    ...Object.fromEntries(row.map((finding, index) => [headings[index], tableCell(finding)])),
  }));
  table(rows, { label, caption, rowHeaders: true });
}

export function wordsOf({ failures }: Finding): string {
  return failures.map(({ violation }) => violation).join(", ") || "none";
}

export async function showStory(story: keyof typeof STORIES, caption: string): Promise<void> {
  const [protocol, fault] = STORIES[story];
  showFailure(await examine(protocol, alone([fault])), {
    label: labelOf(protocol, fault),
    caption,
  });
}

/** Draws what each single kind of fault does to a protocol. Gives the kinds that break it. */
export async function showEachFault(protocol: string): Promise<string[]> {
  const breaking: string[] = [];
  for (const cause of [...CRASHES, ...NETWORK, "receipt-expiry", "two-workers"]) {
    const finding = await examine(protocol, cause === "two-workers" ? TWO_WORKERS : alone([cause]));
    if (finding.failures.length === 0) continue;
    breaking.push(cause);
    if (Object.values(STORIES).some((it) => it[0] === protocol && it[1] === cause)) continue;
    const fold = `${protocol}, ${cause.replace("-", " ")}`;
    const caption = `${fold}: ${finding.summary}.`;
    showFailure(finding, { label: labelOf(protocol, cause), fold, caption });
  }
  return breaking;
}

function labelOf(protocol: string, cause: string): string {
  return `fig-${protocol}-${cause}`;
}

/** A failure with one cause has a diagram on the page. One with two opens in the playground. */
function tableCell(finding: Finding): RichCell {
  const cell = { ...verdictCell(finding), text: wordsOf(finding) };
  const faults = finding.failures[0]?.schedule.steps.filter(isFault);
  if (!faults) return cell;
  const title = `${finding.protocol}: ${finding.summary}`;
  if (faults.length > 1) return { ...cell, title };
  const cause = faults[0]?.action ?? "two-workers";
  return { ...cell, title, href: `#${labelOf(finding.protocol, cause)}` };
}
