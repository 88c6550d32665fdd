import { ok } from "node:assert/strict";
import type { RichCell } from "lost-reply/notebook";
import {
  type ExploreOptions,
  explore,
  type ProtocolChoice,
  playgroundLink,
  type ReplayResult,
  replay,
  type Schedule,
  toneOf,
  type Verdict,
} from "lost-reply/simulator";
import { overlaps } from "./overlaps.ts";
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
  const verdict = await explore(protocol, bounds);
  const failures: Failure[] = [];
  ok(!verdict.stopped, `${verdict.protocol}: ${verdict.stopped}`);
  const mayOverlap = Object.values(overlaps).some(([, listed]) => listed === bounds);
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
  const summary = failures.map(inWords).join("; ");
  return { ...verdict, failures, summary: summary || "no violation" };
}

function inWords({ violation, faults }: Failure): string {
  return `${violation} with ${faults || "no"} ${faults > 1 ? "faults" : "fault"}`;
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
