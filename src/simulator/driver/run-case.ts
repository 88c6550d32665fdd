import { checkOptionNames, checkWholeNumber } from "../../common/check-input.ts";
import { UsageError } from "../../common/errors.ts";
import { intentsOf } from "../language/observer.ts";
import { type ProtocolChoice, resolveProtocol } from "../protocols/catalog.ts";
import { traceOf } from "../trace/trace.ts";
import { type CaseResult, concludeCase, type StoreName, type WithCase } from "./case.ts";
import { type PassRunner, passWithException } from "./exception-pass.ts";
import { runPasses } from "./passes.ts";
import { Recorder } from "./recorder.ts";

export const boundaries: readonly number[] = [0, 1, 2, 3, 4];

const MAX_CUTS = 100;
export const caseOptionNames = ["store", "resubmit"];

export interface CaseOptions {
  readonly store?: StoreName;
  /** Whether the caller submits the intent again after a crash that left no record of it. */
  readonly resubmit?: boolean;
}

/** Where a case's databases come from, and how a pass is stopped: by an exception unless given. */
interface Means {
  readonly withCase: WithCase;
  readonly runPass?: PassRunner;
  /** Added to the name of the case's folder. */
  readonly suffix?: string;
}

/** Interrupts one pass at each boundary in turn, recovers, and counts the effects. */
export async function runCase(
  choice: ProtocolChoice,
  cut: number | readonly number[],
  options: CaseOptions,
  { withCase, runPass = passWithException, suffix = "" }: Means,
): Promise<CaseResult> {
  checkOptionNames(options, caseOptionNames);
  const { store = "sqlite", resubmit = true } = options;
  const protocol = resolveProtocol(choice);
  const cuts = [cut].flat();
  if (cuts.length > MAX_CUTS) throw new UsageError(`A case has at most ${MAX_CUTS} boundaries.`);
  for (const each of cuts) checkWholeNumber("A boundary", each, 0, boundaries.length - 1);

  const where = cuts.join("-") || "uninterrupted";
  const label = `${where}${suffix}${resubmit ? "" : "-no-resubmit"}`;
  return withCase(protocol, label, store, async (setup) => {
    const recorder = new Recorder(protocol);
    await runPasses(setup, recorder, { intents: intentsOf(protocol), cuts, resubmit, runPass });
    return concludeCase(setup, traceOf(protocol, 1, recorder.events));
  });
}
