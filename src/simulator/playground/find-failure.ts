import type { Protocol } from "../language/protocol.ts";
import {
  describeBounds,
  describeUndeclared,
  type ExploreOptions,
  exploring,
  type Verdict,
} from "../model/explorer/explore.ts";
import { SearchLimitError } from "../model/explorer/search.ts";

/** Less than one frame, so that the page stays responsive. */
const SLICE_MS = 12;

export interface Finding {
  readonly summary: string;
  /** Only a search that ran to its end has one. */
  readonly verdict?: Verdict;
}

export interface Watcher {
  readonly signal: AbortSignal;
  onProgress(states: number): void;
}

/** Runs the explorer in slices, and says in words what it found and within which bounds. */
export async function findFailure(
  protocol: Protocol,
  options: ExploreOptions,
  { signal, onProgress }: Watcher,
): Promise<Finding> {
  const steps = exploring(protocol, options);
  try {
    while (!signal.aborted) {
      const next = runSlice(steps);
      if (next.done) return { summary: summaryOf(next.value), verdict: next.value };
      onProgress(next.value);
      await new Promise((resolve) => setTimeout(resolve));
    }
  } catch (error) {
    if (!(error instanceof SearchLimitError)) throw error;
    return { summary: `${error.message} Try fewer workers or faults.` };
  }
  return { summary: "The search was cancelled, so it has no verdict." };
}

function runSlice(steps: Generator<number, Verdict>): IteratorResult<number, Verdict> {
  const end = performance.now() + SLICE_MS;
  let next = steps.next();
  while (!next.done && performance.now() < end) next = steps.next();
  return next;
}

function summaryOf(verdict: Verdict): string {
  const { protocol, violations, states, bounds } = verdict;
  const names = Object.keys(violations);
  const result = names.length > 0 ? `can fail: ${names.join(", ")}` : "holds within these bounds";
  const searched = `Searched all ${states} states with ${describeBounds(bounds)}.`;
  return `${protocol} ${result}. ${searched} ${describeUndeclared(verdict) ?? ""}`.trim();
}
