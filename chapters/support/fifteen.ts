import { table } from "lost-reply/notebook";
import { boundaries, type CaseResult, gradeOf, type RunOptions, run } from "lost-reply/simulator";

export const plainNames: Readonly<Record<string, string>> = {
  "mark-first": "Mark first",
  "outbox-no-dedup": "Outbox alone",
  "outbox-dedup": "Outbox + receipts",
};
export const threeProtocols: readonly string[] = Object.keys(plainNames);

/** The five boundaries, in words. */
const MOMENTS = [
  "Before it saves anything",
  "After saving, before sending",
  "After the warehouse reserves",
  "After the reply arrives",
  "After it has finished",
];

type Cases = Readonly<Record<string, readonly CaseResult[]>>;

export async function runFifteen(options?: RunOptions): Promise<Cases> {
  const cases: Record<string, CaseResult[]> = {};
  for (const protocol of threeProtocols) {
    const results: CaseResult[] = [];
    for (const boundary of boundaries) results.push(await run(protocol, boundary, options));
    cases[protocol] = results;
  }
  return cases;
}

export function effectsOf(cases: Cases): Record<string, number[]> {
  return Object.fromEntries(
    Object.entries(cases).map(([name, results]) => [name, results.map(({ effects }) => effects)]),
  );
}

interface CaseTableOptions {
  readonly label: string;
  readonly caption: string;
  readonly fold?: string;
}

/** A row for each boundary, so that its words have room on a phone too. */
export function showCases(cases: Cases, placement: CaseTableOptions): void {
  const rows = MOMENTS.map((moment, boundary) => ({
    "Moment of the crash": `${boundary}. ${moment}`,
    ...Object.fromEntries(
      Object.entries(effectsOf(cases)).map(([protocol, row]) => {
        const effects = row[boundary] ?? Number.NaN;
        const { word, tone } = gradeOf(effects);
        return [plainNames[protocol], { text: `${effects} (${word})`, tone }];
      }),
    ),
  }));
  table(rows, { ...placement, rowHeaders: true });
}
