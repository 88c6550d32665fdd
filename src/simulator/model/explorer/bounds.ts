// The bounds of a search: which faults, how many of them, and how many workers. A verdict says
// nothing about schedules outside its bounds.
import { checkChoice, checkOptionNames, checkWholeNumber } from "../../../common/check-input.ts";
import { UsageError } from "../../../common/errors.ts";
import { count } from "../../../common/wording.ts";
import { MAX_WORKERS } from "../machine/schedule.ts";
import { type Fault, faultNames } from "../machine/steps.ts";

export const isolationLevels = ["read-committed", "serializable"] as const;
export type Isolation = (typeof isolationLevels)[number];

export interface ExploreOptions {
  /** All of them by default. With an empty list, only the order of the steps varies. */
  readonly faults?: readonly (Fault | (string & {}))[];
  /** The most faults in one schedule. */
  readonly budget?: number;
  /** The most workers. Fewer are tried too, since a second one can hide the fault of a first. */
  readonly workers?: number;
  readonly isolation?: Isolation | (string & {});
  readonly maxStates?: number;
}

export interface Bounds {
  /** As many as the protocol lists. */
  readonly intents: number;
  readonly faults: readonly Fault[];
  readonly budget: number;
  readonly workers: number;
  readonly isolation: Isolation;
  readonly maxStates: number;
}

export const DEFAULT_BOUNDS: Bounds = {
  intents: 1,
  faults: faultNames,
  budget: 2,
  workers: 2,
  isolation: "read-committed",
  maxStates: 500_000,
};

export function boundsFrom(options: ExploreOptions, intents = 1): Bounds {
  checkOptionNames(options, Object.keys(DEFAULT_BOUNDS));
  // The bounds of an earlier verdict can serve as options.
  if ("intents" in options && options.intents !== intents) {
    throw new UsageError(
      "The number of intents is no option. List them in the protocol's intents.",
    );
  }
  const {
    faults = DEFAULT_BOUNDS.faults,
    budget = DEFAULT_BOUNDS.budget,
    workers = DEFAULT_BOUNDS.workers,
    isolation = DEFAULT_BOUNDS.isolation,
    maxStates = DEFAULT_BOUNDS.maxStates,
  } = options;
  if (!Array.isArray(faults)) throw new UsageError('faults is a list, such as ["crash"].');
  for (const fault of faults) checkChoice("fault", fault, faultNames);
  checkWholeNumber("budget", budget, 0);
  checkWholeNumber("workers", workers, 1, MAX_WORKERS);
  checkChoice("isolation level", isolation, isolationLevels);
  checkWholeNumber("maxStates", maxStates, 1);
  const chosen = faultNames.filter((fault) => faults.includes(fault));
  return { intents, faults: chosen, budget, workers, isolation, maxStates };
}

export function describeBounds({ intents, faults, budget, workers }: Bounds): string {
  const who = `${count(intents, "intent")}, ${workers > 1 ? "up to " : ""}${count(workers, "worker")}`;
  if (faults.length === 0 || budget === 0) return `${who}, no fault`;
  return `${who}, up to ${count(budget, "fault")} from ${faults.join(", ")}`;
}
