import { equal, ok } from "node:assert/strict";
import type { RichCell } from "lost-reply/notebook";
import {
  type ExploreOptions,
  explore,
  isFault,
  type ProtocolChoice,
  playgroundLink,
  type ReplayResult,
  replay,
  resolveProtocol,
  type Schedule,
  toneOf,
  type Verdict,
} from "lost-reply/simulator";
import { isReplayedOnServer } from "./overlaps.ts";
import { openInPlayground, showTrace, type TraceOptions } from "./show.ts";

interface Failure extends ReplayResult {
  readonly violation: string;
  readonly faults: number;
  readonly schedule: Schedule;
}

export interface Finding extends Verdict {
  readonly failures: readonly Failure[];
  /** Such as "duplicate with 1 fault", or "no violation". */
  readonly summary: string;
}

/** Explores, then confirms each counterexample by replaying it on a real database. */
export async function examine(protocol: ProtocolChoice, bounds?: ExploreOptions): Promise<Finding> {
  return confirm(protocol, await explore(protocol, bounds));
}

/** Replays each counterexample of a verdict, and throws unless the same violation happens again. */
export async function confirm(protocol: ProtocolChoice, verdict: Verdict): Promise<Finding> {
  equal(verdict.protocol, resolveProtocol(protocol).name, "The verdict is of another protocol.");
  const summary = summaryOf(verdict);
  const mayOverlap = isReplayedOnServer(protocol, verdict.bounds);
  const failures: Failure[] = [];
  for (const [violation, found] of Object.entries(verdict.violations)) {
    ok(found && !found.unreached, `No schedule of ${verdict.protocol} reaches "${violation}".`);
    const result = await replay(protocol, found.schedule, mayOverlap ? {} : { store: "sqlite" });
    const isConfirmed =
      violation === "stuck" ? !result.atRest : result.violations.includes(violation);
    ok(
      isConfirmed,
      `When replayed, the counterexample of ${verdict.protocol} is not ${violation}.`,
    );
    failures.push({ violation, ...found, ...result });
  }
  return { ...verdict, failures, summary };
}

/**
 * A verdict in words, such as "duplicate with 1 fault" or "no violation". It throws if the search
 * stopped at a limit, because there may then be more violations than the words name.
 */
export function summaryOf({ protocol, stopped, violations }: Verdict): string {
  ok(!stopped, `${protocol}: ${stopped}`);
  const phrases = Object.entries(violations).flatMap(([violation, found]) =>
    found ? `${violation} with ${faultsInWords(found.faults)}` : [],
  );
  return phrases.join("; ") || "no violation";
}

function faultsInWords(count: number): string {
  if (count === 0) return "no fault";
  return count === 1 ? "1 fault" : `${count} faults`;
}

/** The names of a schedule's faults, in the order in which they happen. */
export function faultsIn({ steps }: Schedule): string[] {
  return steps.filter(isFault).map(({ action }) => action);
}

export function failureOf({ failures, protocol }: Finding): Failure {
  const [failure] = failures;
  ok(failure, `${protocol} has no counterexample within these bounds.`);
  return failure;
}

export function showFailure(finding: Finding, options: TraceOptions): void {
  const { trace, violation, schedule } = failureOf(finding);
  const protocol = finding.protocol;
  showTrace(trace, { ending: violation, ...openInPlayground(protocol, schedule), ...options });
}

/** A verdict in words, which opens its first counterexample in the playground. */
export function verdictCell({ failures: [first], summary, protocol }: Finding): RichCell {
  if (!first) return { text: summary, tone: "green" };
  return {
    text: summary,
    tone: toneOf(first.violation),
    href: playgroundLink(protocol, first.schedule),
  };
}
