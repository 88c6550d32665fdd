import type { Protocol } from "../language/protocol.ts";
import type { ExploreOptions } from "../model/explorer/bounds.ts";
import { exploring } from "../model/explorer/explore.ts";
import { describeSearch, type Verdict } from "../model/explorer/verdict.ts";
import { RAISE_THE_LIMIT, SearchLimitError } from "../model/explorer/violations.ts";
import { describeUnchecked } from "./catalogue.ts";

/** Less than one frame, so that the page stays responsive. */
const SLICE_MS = 12;

export interface Finding {
  readonly summary: string;
  /** The bounds and assumptions of the verdict, in sentences. */
  readonly conditions?: readonly string[];
  /** A search that ended early has one only if it had found a violation. */
  readonly verdict?: Verdict;
}

interface Watcher {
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
      if (next.done) return findingOf(next.value, describeUnchecked(protocol));
      onProgress(next.value);
      await new Promise((resolve) => setTimeout(resolve));
    }
  } catch (error) {
    if (!(error instanceof SearchLimitError)) throw error;
    // The page has no such option.
    return { summary: error.message.replace(RAISE_THE_LIMIT, "") };
  }
  return { summary: "The search was cancelled, so it has no verdict." };
}

function runSlice(steps: Generator<number, Verdict>): IteratorResult<number, Verdict> {
  const end = performance.now() + SLICE_MS;
  let next = steps.next();
  while (!next.done && performance.now() < end) next = steps.next();
  return next;
}

function findingOf(verdict: Verdict, unchecked: string | undefined): Finding {
  const names = Object.entries(verdict.violations).map(([name, found]) =>
    found?.unreached ? `no schedule reaches “${name}”` : name,
  );
  const cleared = unchecked
    ? "is only partly checked, and that part has no violation within these bounds"
    : "holds within these bounds";
  const result = names.length > 0 ? `can fail: ${names.join(", ")}` : cleared;
  const summary = `${verdict.protocol} ${result}.${unchecked ? ` ${unchecked}` : ""}`;
  return { summary, conditions: describeSearch(verdict), verdict };
}
