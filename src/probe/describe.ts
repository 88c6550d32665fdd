import { count } from "../common/count.ts";
import { isViolation, type ProbeResult, type TrialResult, type Violation } from "./result.ts";
import { numbered } from "./story.ts";

const COLUMNS = 72;

const notAboutTheCount: Partial<Record<Violation, string>> = {
  stuck: "the caller never gets the result",
  mismatch: "a different request was answered as a success",
};

/** The result as the command prints it. */
export function describeResult({ trials }: ProbeResult): string {
  const widest = (part: "name" | "title"): number =>
    Math.max(...trials.map((trial) => trial[part].length)) + 2;
  const lines = trials.map(
    (trial) =>
      trial.name.padEnd(widest("name")) + trial.title.padEnd(widest("title")) + outcomeOf(trial),
  );
  return [lines.join("\n"), ...trials.flatMap(explain), summarise(trials)].join("\n\n");
}

function outcomeOf(trial: TrialResult): string {
  if (trial.outcome === "not run") return `not run: ${trial.reason}`;
  const word = isViolation(trial.outcome) ? trial.outcome.toUpperCase() : trial.outcome;
  return `N = ${trial.effects}  ${word}`;
}

function explain(trial: TrialResult): string[] {
  if (trial.outcome === "not run" || !isViolation(trial.outcome)) return [];
  const { outcome, name, story, effects, expected, cause, chapter } = trial;
  const counted = `${count(effects, "effect")}, and ${expected} expected`;
  const what = notAboutTheCount[outcome] ?? counted;
  const lines = [
    `${outcome.toUpperCase()} in "${name}": ${what}`,
    ...numbered(story).split("\n"),
    `  Likely cause: ${cause}`,
    `  Read the chapter "${chapter}".`,
  ];
  return [lines.map(wrap).join("\n")];
}

function wrap(line: string): string {
  const cut = line.lastIndexOf(" ", COLUMNS);
  if (line.length <= COLUMNS || cut < COLUMNS / 2) return line;
  return `${line.slice(0, cut)}\n${wrap(`    ${line.slice(cut)}`)}`;
}

function summarise(trials: readonly TrialResult[]): string {
  const having = (test: (outcome: string) => boolean): number =>
    trials.filter(({ outcome }) => test(outcome)).length;
  const found = having(isViolation);
  const skipped = having((outcome) => outcome === "not run");
  const unresolved = having((outcome) => outcome === "unresolved");
  const verdict = found === 0 ? "No violation seen" : count(found, "violation");
  return [
    `${verdict} in ${count(trials.length - skipped, "trial")}.`,
    ...(found > 1 ? ["Start with the first, which may cause the others."] : []),
    ...(unresolved ? [`In ${unresolved}, the client stopped and claimed nothing.`] : []),
    ...(skipped ? [`${skipped} could not be run.`] : []),
  ].join(" ");
}
