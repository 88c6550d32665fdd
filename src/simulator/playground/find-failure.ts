import type { Protocol } from "../language/protocol.ts";
import type { ExploreOptions } from "../model/explorer/bounds.ts";
import { exploring, SearchLimitError } from "../model/explorer/explore.ts";
import { describeSearch, type Verdict } from "../model/explorer/verdict.ts";

/** Less than one frame, so that the page stays responsive. */
const SLICE_MS = 12;

export interface Finding {
  readonly summary: string;
  /** The bounds and assumptions of the verdict, in sentences. */
  readonly conditions?: readonly string[];
  /** A search that ended early has one only if it had found a violation. */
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
      if (next.done) return findingOf(next.value);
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

function findingOf(verdict: Verdict): Finding {
  const { protocol, violations } = verdict;
  const names = Object.keys(violations);
  const result = names.length > 0 ? `can fail: ${names.join(", ")}` : "holds within these bounds";
  return { summary: `${protocol} ${result}.`, conditions: describeSearch(verdict), verdict };
}
