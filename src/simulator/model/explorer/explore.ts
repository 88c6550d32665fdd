import { checkChoice, checkOptionNames, checkWholeNumber } from "../../../common/check-input.ts";
import { count } from "../../../common/count.ts";
import { UsageError } from "../../../common/usage-error.ts";
import { type ProtocolChoice, resolveProtocol } from "../../protocols/catalog.ts";
import { MemoryMachine } from "../machine/memory-machine.ts";
import { possibleSteps } from "../machine/possible-steps.ts";
import {
  type Fault,
  faultNames,
  isFault,
  MAX_WORKERS,
  type Schedule,
  type Step,
  scheduleOf,
} from "../machine/schedule.ts";
import { isAtRest, type State } from "../machine/state.ts";
import { type ViolationName, violationsIn } from "../violations.ts";
import { firstCutOff, type Model, pathTo, SearchLimitError, search, type Visit } from "./search.ts";

export interface ExploreOptions {
  /** All seven unless some are named. An empty list leaves only the interleavings. */
  readonly faults?: readonly (Fault | (string & {}))[];
  /** The most faults in one schedule. */
  readonly budget?: number;
  readonly workers?: number;
  readonly maxStates?: number;
}

export interface Bounds {
  readonly faults: readonly Fault[];
  readonly budget: number;
  readonly workers: number;
  readonly maxStates: number;
}

export interface Counterexample {
  /** The fewest faults that reach the violation. */
  readonly faults: number;
  /** The shortest schedule with that many. */
  readonly schedule: Schedule;
}

export interface Verdict {
  readonly protocol: string;
  readonly bounds: Bounds;
  /** The expiries within the bounds that the protocol does not declare, and so cannot suffer. */
  readonly undeclared: readonly Fault[];
  readonly states: number;
  readonly violations: Readonly<Partial<Record<ViolationName, Counterexample>>>;
}

const MAX_SEARCH_STEPS = 300;
const DEFAULT_BOUNDS: Bounds = { faults: faultNames, budget: 2, workers: 1, maxStates: 500_000 };

/** Tries every schedule within the bounds. It rejects at `maxStates`: no verdict is ever partial. */
export async function explore(choice: ProtocolChoice, options?: ExploreOptions): Promise<Verdict> {
  const steps = exploring(choice, options);
  let next = steps.next();
  while (!next.done) next = steps.next();
  return next.value;
}

/** The same search for a caller that must stay responsive: it yields the states seen so far. */
export function* exploring(
  choice: ProtocolChoice,
  options: ExploreOptions = {},
): Generator<number, Verdict> {
  const protocol = resolveProtocol(choice);
  const bounds = boundsFrom(options);
  const memory = new MemoryMachine(protocol);

  const violations: Partial<Record<ViolationName, Counterexample>> = {};
  const note = (name: ViolationName, visit: Visit<State, Step>): void => {
    violations[name] ??= {
      faults: visit.cost,
      schedule: scheduleOf(pathTo(visit), bounds.workers),
    };
  };
  const searching = search(modelOf(memory, bounds), { ...bounds, maxSteps: MAX_SEARCH_STEPS });
  const visits: Visit<State, Step>[] = [];
  try {
    for (const visit of searching) {
      for (const name of violationsIn(memory.machine, visit.state)) note(name, visit);
      yield visits.push(visit);
    }
  } catch (error) {
    const found = Object.keys(violations).join(", ");
    if (error instanceof SearchLimitError && found)
      error.message += ` By then it had found: ${found}.`;
    throw error;
  }
  const stuck = firstCutOff(visits, isAtRest);
  if (stuck) note("stuck", stuck);
  const declared = { ...protocol.sender.on, ...protocol.receiver.on };
  const undeclared = bounds.faults.filter(
    (fault) => fault.endsWith("-expiry") && !(fault in declared),
  );
  return { protocol: protocol.name, bounds, undeclared, states: visits.length, violations };
}

export function modelOf(memory: MemoryMachine, bounds: Bounds): Model<State, Step> {
  const allowed = new Set<string>(bounds.faults);
  return {
    initial: memory.start(bounds.workers),
    keyOf: (state) => memory.keyOf(state),
    edgesFrom: (state, mayPay) =>
      possibleSteps(memory.machine, state)
        .filter((step) => !isFault(step) || (mayPay && allowed.has(step.action)))
        .map((step) => ({
          action: step,
          state: memory.take(state, step).state,
          costly: isFault(step),
        })),
  };
}

function boundsFrom(options: ExploreOptions): Bounds {
  checkOptionNames(options, Object.keys(DEFAULT_BOUNDS));
  const {
    faults = DEFAULT_BOUNDS.faults,
    budget = DEFAULT_BOUNDS.budget,
    workers = DEFAULT_BOUNDS.workers,
    maxStates = DEFAULT_BOUNDS.maxStates,
  } = options;
  if (!Array.isArray(faults)) throw new UsageError('faults is a list, such as ["crash"].');
  for (const fault of faults) checkChoice("fault", fault, faultNames);
  checkWholeNumber("budget", budget, 0);
  checkWholeNumber("workers", workers, 1, MAX_WORKERS);
  checkWholeNumber("maxStates", maxStates, 1);
  return {
    faults: faultNames.filter((fault) => faults.includes(fault)),
    budget,
    workers,
    maxStates,
  };
}

export function describeBounds({ faults, budget, workers }: Bounds): string {
  const who = count(workers, "worker");
  if (faults.length === 0 || budget === 0) return `${who}, no fault`;
  return `${who}, up to ${count(budget, "fault")} from ${faults.join(", ")}`;
}

export function describeUndeclared({ undeclared }: Verdict): string | undefined {
  if (undeclared.length === 0) return undefined;
  return `Not tried, since the protocol does not declare them: ${undeclared.join(", ")}.`;
}
