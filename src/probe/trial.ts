import type { ProbeOptions } from "./options.ts";
import { type Finding, isViolation } from "./result.ts";

export interface Trial<Subject> {
  readonly name: string;
  readonly title: string;
  /** The option without which it cannot run. */
  readonly needs?: keyof ProbeOptions;
  /** Later trials rely on what this one tests, so a violation ends the run. */
  readonly mustPassFirst?: boolean;
  run(subject: Subject): Promise<Finding>;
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
    if (!worst || finding.outcome === "unresolved") worst = finding;
  }
  if (!worst) throw new Error("A trial needs at least one round.");
  return worst;
}
