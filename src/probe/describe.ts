import { count } from "../common/wording.ts";
import { isViolation, type ProbeResult, type TrialResult, type Violation } from "./result.ts";
import { numbered } from "./story.ts";

const COLUMNS = 72;
const INDENT = "     ";

type Subject = ProbeResult["subject"];

/** For the violations that a number of effects does not describe. */
const stuck = "the caller never gets the result";
const headlines: Record<Subject, Partial<Record<Violation, string>>> = {
  endpoint: { stuck, mismatch: "a different request was answered as a success" },
  client: { stuck, mismatch: "one key was sent with different bodies" },
};

/** The result as the command prints it, in lines of at most `columns` characters. */
export function describeResult(
  { subject, trials }: ProbeResult,
  { columns = COLUMNS } = {},
): string {
  const blocks = [...explainEachCause(trials, subject), trials.map(lineOf), ...summarise(trials)];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) =>
      lines
        .flatMap((line) => line.split("\n"))
        .map((line) => wrap(line, columns))
        .join("\n"),
    )
    .join("\n\n");
}

/** The verdict comes first, where a narrow screen shows it. */
function lineOf(trial: TrialResult): string {
  const word = isViolation(trial.outcome) ? trial.outcome.toUpperCase() : trial.outcome;
  const verdict = word.padEnd("no violation seen".length);
  if (trial.outcome === "not run") return `${verdict}         ${trial.name} (${trial.reason})`;
  const expected = trial.expected === 1 ? "" : ` (N should be ${trial.expected})`;
  const steps = trial.steps ? ` (${count(trial.steps, "step")})` : "";
  return `${verdict}  N = ${trial.effects}  ${trial.name}${expected}${steps}`;
}

/** One story for each cause. Several nearly equal ones would hide that it is one. */
function explainEachCause(trials: readonly TrialResult[], subject: Subject): string[][] {
  const found = trials.flatMap((trial) => ("cause" in trial ? trial : []));
  return found.flatMap((trial) => {
    const { outcome, name, title, story, effects, expected, cause, chapter } = trial;
    const [first, ...others] = found.filter((other) => other.cause === cause);
    if (first !== trial || !isViolation(outcome)) return [];
    const counted = `${count(effects, "effect")}, and ${expected} expected`;
    const names = others.map((other) => other.name).join(", ");
    const lines = [
      `${outcome.toUpperCase()} in "${name}": ${headlines[subject][outcome] ?? counted}`,
      `  ${title}:`,
      numbered(story),
      `  Likely cause: ${cause}`,
      ...(names ? [`  It also shows in: ${names}.`] : []),
      `  Read the chapter "${chapter}".`,
    ];
    return [lines];
  });
}

/** Breaks before a note in brackets, or else at the last space that fits. */
function wrap(line: string, columns: number): string {
  const note = line.lastIndexOf(" (", columns);
  const cut = note > columns / 2 ? note : line.lastIndexOf(" ", columns);
  if (line.length <= columns || cut <= INDENT.length) return line;
  return `${line.slice(0, cut).trimEnd()}\n${wrap(INDENT + line.slice(cut + 1), columns)}`;
}

/** What was not seen, and then the verdict. */
function summarise(trials: readonly TrialResult[]): string[][] {
  const having = (test: (outcome: string) => boolean): number =>
    trials.filter(({ outcome }) => test(outcome)).length;
  const found = having(isViolation);
  const skipped = having((outcome) => outcome === "not run");
  const unresolved = having((outcome) => outcome === "unresolved");
  const run = count(trials.length - skipped, "trial");
  const verdict = found === 0 ? "No violation seen" : count(found, "violation");
  const notes = new Set(trials.flatMap((trial) => ("note" in trial && trial.note) || []));
  if (trials.some(({ name, outcome }) => name === "db-kill" && outcome === "not run")) {
    notes.add("A gap between two commits was not tested.");
  }
  const total =
    found === 0 && unresolved > 0
      ? `Not a pass: ${unresolved} of ${run} unresolved, with no violation seen.`
      : `${verdict} in ${run}.`;
  return [[...notes], [skipped ? `${total} ${skipped} could not be run.` : total]];
}
