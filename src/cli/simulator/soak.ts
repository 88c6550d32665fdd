import { relative } from "node:path";
import { activities } from "../../simulator/multi-process/processes/activity.ts";
import { outcomeOf } from "../../simulator/multi-process/soak/outcome.ts";
import { killsAtWork } from "../../simulator/multi-process/soak/rounds.ts";
import { type Settings, settingsFrom } from "../../simulator/multi-process/soak/settings.ts";
import { type Progress, type SoakResult, soak } from "../../simulator/multi-process/soak/soak.ts";
import { type CaseFlags, withCaseHost } from "./case-host.ts";
import { printJson } from "./print.ts";

const EXIT_CODES = { passed: 0, failed: 1, incomplete: 3 };
const PROGRESS_LINES = 10;

export function soakCommand(flags: CaseFlags & Partial<Settings>): Promise<void> {
  const { runs, postgresUrl, json, ...given } = flags;
  const settings = settingsFrom(given);
  return withCaseHost({ runs, postgresUrl, hasChildren: true }, async (store) => {
    const soakOne = (name: string): Promise<SoakResult> =>
      soak(name, { ...settings, store, onProgress: progressOf(name) });
    const results = [await soakOne("outbox-dedup"), await soakOne("outbox-no-dedup")] as const;
    const verdict = outcomeOf(...results);
    process.exitCode = EXIT_CODES[verdict.outcome];
    if (json) return printJson({ ...verdict, results });
    printFigures(results);
    for (const { dir } of results) {
      if (dir && store === "sqlite") console.log(`Files: ${relative(process.cwd(), dir)}`);
    }
    console.log(`Soak ${verdict.outcome}: ${verdict.reason}`);
  });
}

function progressOf(name: string): (progress: Progress) => void {
  let linesShown = 0;
  console.error(`${name}: starting`);
  return ({ intents, kills, settings }) => {
    const due = Math.floor((intents / settings.intents) * PROGRESS_LINES);
    if (due === linesShown) return;
    linesShown = due;
    console.error(
      `${name}: ${intents}/${settings.intents} intents, ${kills}/${settings.kills} kills`,
    );
  };
}

type Figure = [label: string, figureOf: (result: SoakResult) => string | number];

function printFigures(results: readonly SoakResult[]): void {
  const landings = (["relay", "warehouse"] as const).flatMap((victim) =>
    activities.map(
      (activity): Figure => [
        `  ${victim} ${activity}`,
        ({ kills }) =>
          kills.filter((it) => it.victim === victim && it.activity === activity).length,
      ],
    ),
  );
  const happened = ([, count]: Figure): boolean => results.some((result) => count(result) !== 0);
  const figures: Figure[] = [
    ["", (result) => result.protocol],
    ["intents", (result) => result.settings.intents],
    ...(["right", "lost", "duplicated", "unfinished"] as const).map(
      (word): Figure => [`  ${word}`, (result) => result[word]],
    ),
    ["effects", (result) => result.effects],
    ["largest N", (result) => result.largestN],
    ["dropped replies", (result) => result.droppedReplies],
    ["kills during work", killsAtWork],
    ["kills in all", (result) => result.kills.length],
    ...landings.filter(happened),
    ["seconds", (result) => result.seconds.toFixed(1)],
  ];
  for (const [label, figureOf] of figures) {
    const cells = results.map((result) => String(figureOf(result)).padStart(17));
    console.log(label.padEnd(28) + cells.join(""));
  }
}
