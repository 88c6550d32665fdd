import { fileURLToPath } from "node:url";
import {
  fifteenCases,
  longTable,
  manyCells,
  manyValues,
  oneLineChapters,
  slowCases,
} from "./chapters.ts";
import { runLiveCell } from "./live-cell.ts";
import { beside, bin, inProject, measureNode, type Sample } from "./measure.ts";
import { watchSave } from "./watch-save.ts";

export type Work = () => Promise<Sample>;

export interface Comparison {
  readonly name: string;
  readonly work: Work;
  readonly against: Work;
  /** The most that the work may take, as a multiple of the other's time. */
  readonly times: number;
  /** Whether that multiple bounds its memory too. */
  readonly scales?: boolean;
  readonly megabytes?: number;
  /** Its median time is taken from both sides. */
  readonly startUp?: Work;
}

const tsx = fileURLToPath(import.meta.resolve("tsx/cli"));

function node(
  args: string[],
  chapters: string[] = [],
  exitCode = 0,
): () => Promise<Sample & { stdout: string }> {
  return () => inProject(chapters, (dir) => measureNode(args, dir, exitCode));
}

const baseline: Work = node([tsx, beside("baseline.ts")]);
const build = (chapters: string[]): Work => node([bin, "build"], chapters);
const [ourChapters, ourResults] = [beside("../../chapters"), beside("../../build/results.json")];
const fullReport: Work = node([bin, "build", ourChapters, "--out", "build", "--runs", "runs"]);
const search = (words: string): Work => node([bin, "explore", ...words.split(" ")], [], 1);
const matrix: Work = async () => ({
  seconds: Number((await node([tsx, beside("matrix.ts")])()).stdout),
});

function tenfold(name: string, work: Work, against: Work): Comparison {
  return { name, work, against, times: 12, scales: true };
}

export const comparisons: readonly Comparison[] = [
  {
    name: "One chapter: fifteen cases, table, chart",
    work: build([fifteenCases]),
    against: baseline,
    times: 1.35,
  },
  { name: "The full report", work: fullReport, against: baseline, times: 30, megabytes: 1000 },
  {
    name: "100 one-line chapters",
    work: build(oneLineChapters(100)),
    against: baseline,
    times: 3.5,
  },
  {
    name: "verify --only 4",
    work: node([bin, "verify", ourResults, "--chapters", ourChapters, "--only", "4"]),
    against: baseline,
    times: 2.5,
  },
  {
    name: "watch: from an edit of code to the new page",
    work: () => watchSave(fifteenCases, "Now `{ts} 6 * 7070707`.", "42424242"),
    against: baseline,
    times: 0.75,
  },
  {
    name: "watch: from an edit of prose, beside slow cells",
    work: () => watchSave(slowCases, "Now another sentence.", "another sentence"),
    against: baseline,
    times: 0.25,
  },
  {
    name: "In the page: Run on the fifteen cases",
    work: () => runLiveCell("resubmit: true"),
    against: baseline,
    times: 0.5,
  },
  {
    name: "In the page: checking the exercise with a lease",
    work: () => runLiveCell("take lease"),
    against: baseline,
    times: 3,
  },
  { name: "The matrix, in a running process", work: matrix, against: baseline, times: 0.5 },
  // These two have the most states of the built-in protocols.
  ...["outbox-effect-first", "outbox-fresh-key"].map((protocol) => ({
    name: `explore ${protocol}`,
    work: search(protocol),
    against: baseline,
    times: 3,
    megabytes: 500,
  })),
  tenfold("100 chapters against 10", build(oneLineChapters(100)), build(oneLineChapters(10))),
  tenfold("300 cells against 30", build(manyCells(300)), build(manyCells(30))),
  tenfold("10,000 table rows against 1,000", build(longTable(10_000)), build(longTable(1000))),
  {
    ...tenfold(
      "10,000 inline values against 1,000, net of start-up",
      build(manyValues(10_000)),
      build(manyValues(1000)),
    ),
    startUp: build(manyValues(1)),
  },
  tenfold(
    "A search of about 20 times the states",
    search("outbox-effect-first --workers 2 --budget 4"),
    search("outbox-effect-first --workers 2 --budget 2"),
  ),
];
