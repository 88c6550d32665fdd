import type { ProbeOptions } from "./options.ts";
import { type Finding, isViolation, type NotRun } from "./result.ts";

export interface Trial<Subject> {
  readonly name: string;
  readonly title: string;
  /** The option without which it cannot run. */
  readonly needs?: keyof ProbeOptions;
  /** Later trials rely on what this one tests, so a violation ends the run. */
  readonly mustPassFirst?: boolean;
  /** Says which later trials do this one's fault too. The same violation there has the same cause. */
  readonly explains?: (later: string) => boolean;
  run(subject: Subject): Promise<Finding | NotRun>;
}

/** Runs a round for each case until one shows a violation, and gives the worst finding. */
export async function worstOf<Case>(
  cases: readonly Case[],
  round: (given: Case) => Promise<Finding>,
): Promise<Finding> {
  let worst: Finding | undefined;
  for (const given of cases) {
    const finding = await round(given);
    if (isViolation(finding.outcome)) return finding;
    const isWorse = finding.outcome === "unresolved" || (finding.note && !worst?.note);
    if (!worst || isWorse) worst = finding;
  }
  if (!worst) throw new Error("A trial needs at least one round.");
  return worst;
}
