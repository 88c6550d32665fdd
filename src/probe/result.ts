export const violations = ["duplicate", "lost", "stuck", "mismatch"] as const;
export type Violation = (typeof violations)[number];

export interface Explanation {
  readonly cause: string;
  /** The title of the report's chapter that explains it. */
  readonly chapter: string;
}

/** What one round of a trial showed. A violation has an explanation. */
export interface Finding extends Partial<Explanation> {
  readonly outcome: "no violation seen" | "unresolved" | Violation;
  /** N: how far the count moved. */
  readonly effects: number;
  readonly expected: number;
  readonly story: readonly string[];
  /** What the trial was meant to show, and did not. */
  readonly note?: string;
  /** At how many answers of the database the subject was stopped, with no violation. */
  readonly steps?: number;
}

export interface NotRun {
  readonly outcome: "not run";
  readonly reason: string;
}

export type TrialResult = { readonly name: string; readonly title: string } & (Finding | NotRun);

export interface ProbeResult {
  readonly subject: "endpoint" | "client";
  readonly verdict: "violation" | "unresolved" | "no violation seen";
  readonly trials: readonly TrialResult[];
}

export function verdictOf(trials: readonly TrialResult[]): ProbeResult["verdict"] {
  const outcomes = trials.map(({ outcome }) => outcome);
  if (outcomes.some(isViolation)) return "violation";
  return outcomes.includes("unresolved") ? "unresolved" : "no violation seen";
}

export function isViolation(outcome: string): outcome is Violation {
  return violations.includes(outcome as Violation);
}
