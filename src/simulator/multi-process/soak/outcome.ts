import { killsAtWork } from "./rounds.ts";
import type { SoakResult } from "./soak.ts";

interface SoakOutcome {
  readonly outcome: "passed" | "failed" | "incomplete";
  readonly reason: string;
}

/**
 * A soak passes only if the protocol broke no property, enough processes were killed at work, and
 * the control duplicated. The control is the same run without deduplication.
 */
export function outcomeOf(subject: SoakResult, control: SoakResult): SoakOutcome {
  const { protocol, lost, duplicated } = subject;
  const finding = `${protocol} lost ${lost} and duplicated ${duplicated}`;
  if (lost + duplicated > 0) return { outcome: "failed", reason: `${finding}.` };
  if (subject.wrongEffects > 0) {
    return { outcome: "failed", reason: `${protocol} made ${subject.wrongEffects} wrong effects.` };
  }
  for (const result of [subject, control]) {
    const { settings, unfinished } = result;
    if (result.timedOut) {
      const reason = `${result.protocol} reached the limit of ${settings.maxSeconds} s.`;
      return { outcome: "incomplete", reason };
    }
    if (unfinished > 0) {
      return { outcome: "failed", reason: `${result.protocol} left ${unfinished} unfinished.` };
    }
    if (killsAtWork(result) < settings.kills) {
      const kills = `${killsAtWork(result)} of ${settings.kills} kills`;
      const reason = `${result.protocol} ran out of intents after ${kills}.`;
      return { outcome: "incomplete", reason };
    }
  }
  if (control.duplicated === 0) {
    const reason = `The control duplicated nothing, so these faults show nothing about ${protocol}.`;
    return { outcome: "failed", reason };
  }
  return { outcome: "passed", reason: `${finding}; the control duplicated ${control.duplicated}.` };
}
