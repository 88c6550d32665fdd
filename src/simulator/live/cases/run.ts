import { checkChoice, checkOptionNames, checkWholeNumber } from "../../../common/check-input.ts";
import { UsageError } from "../../../common/usage-error.ts";
import { defaultIntent } from "../../language/messages.ts";
import { type ProtocolChoice, resolveProtocol } from "../../protocols/catalog.ts";
import { passWithKill } from "../../real/killed/killed-pass.ts";
import { modulePathOf } from "../../real/processes/protocol-source.ts";
import { withSharedCase } from "../../real/processes/shared-case.ts";
import { traceOf } from "../../trace/trace.ts";
import { type CaseResult, concludeCase, type StoreName, withCase } from "./case-setup.ts";
import { passWithException } from "./exception-pass.ts";
import { runPasses } from "./passes.ts";
import { Recorder } from "./recorder.ts";

export const boundaries: readonly number[] = [0, 1, 2, 3, 4];

const MAX_CUTS = 100;
const interruptNames = ["exception", "kill"] as const;

export interface RunOptions {
  readonly store?: StoreName;
  /** Whether the caller submits the intent again after a crash that left no record of it. */
  readonly resubmit?: boolean;
  /** With "kill", each pass is a process of its own, and is stopped by SIGKILL. */
  readonly interrupt?: (typeof interruptNames)[number];
  /** With "kill" and a protocol of your own: the file that exports it. */
  readonly module?: string | URL;
}

/** Interrupts one pass at each boundary in turn, recovers, and counts the effects. */
export async function run(
  choice: ProtocolChoice,
  cut: number | readonly number[],
  options: RunOptions = {},
): Promise<CaseResult> {
  checkOptionNames(options, ["store", "resubmit", "interrupt", "module"]);
  const { store = "sqlite", resubmit = true, interrupt = "exception" } = options;
  checkChoice("way to interrupt", interrupt, interruptNames);
  const protocol = resolveProtocol(choice);
  const cuts = [cut].flat();
  if (cuts.length > MAX_CUTS) throw new UsageError(`A case has at most ${MAX_CUTS} boundaries.`);
  for (const each of cuts) checkWholeNumber("A boundary", each, 0, boundaries.length - 1);

  const intent = protocol.intent ?? defaultIntent;
  const kills = interrupt === "kill";
  const runPass = kills ? passWithKill(modulePathOf(protocol, options.module)) : passWithException;
  const where = cuts.join("-") || "uninterrupted";
  const label = `${where}${kills ? "-kill" : ""}${resubmit ? "" : "-no-resubmit"}`;
  return (kills ? withSharedCase : withCase)(protocol, label, store, async (setup) => {
    const recorder = new Recorder(protocol, intent.id);
    await runPasses(setup, recorder, { intent, cuts, resubmit, runPass });
    return concludeCase(setup, intent.id, traceOf(protocol, 1, recorder.events));
  });
}
