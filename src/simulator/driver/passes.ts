// Runs the passes of one case: first those that are interrupted, then those that recover.
import { UsageError } from "../../common/errors.ts";
import type { Intent } from "../language/messages.ts";
import { intentsOf, isRecorded } from "../language/observer.ts";
import type { Job, Outcome } from "../language/protocol.ts";
import { jobFor, relayJob, workerName } from "../language/rules.ts";
import type { Steps } from "../language/steps.ts";
import type { TransactionOwner } from "../trace/trace.ts";
import { observed } from "./actors.ts";
import { type CaseSetup, readSide } from "./case.ts";
import { drive } from "./drive.ts";
import type { PassRunner } from "./exception-pass.ts";
import type { Recorder } from "./recorder.ts";
import { withStore } from "./store.ts";

const MAX_RETRIES = 100;

export class BoundaryNotReached extends UsageError {}

interface Plan {
  /** One, unless the sender has `record`. */
  readonly intents: readonly Intent[];
  readonly cuts: readonly number[];
  readonly resubmit: boolean;
  readonly runPass: PassRunner;
}

/** One pass for each boundary in the plan, then whole passes until the sender is finished. */
export async function runPasses(setup: CaseSetup, recorder: Recorder, plan: Plan): Promise<void> {
  const { name, sender } = setup.protocol;
  let callerIsGone = false;
  const nextJob = async (): Promise<Job> => {
    if (sender.record) return relayJob(1);
    const intent = plan.intents[0] as Intent;
    const isKnown = isRecorded(sender, await readSide(setup, "orchestrator"), intent.id);
    return jobFor(intent, 1, !callerIsGone && !isKnown);
  };
  const pass = async (cut: number | undefined): Promise<Outcome | "interrupted"> => {
    await recorder.finishBackgroundWork();
    const outcome = await plan.runPass(setup, recorder, await nextJob(), cut);
    if (outcome === "interrupted") {
      callerIsGone = !plan.resubmit;
      await runBesidePasses(setup, recorder, sender.on?.crash?.(workerName(1)), { cause: "crash" });
    }
    if (outcome !== "finished") recorder.wait(sender.retryDelaySeconds);
    return outcome;
  };

  for (const intent of plan.intents) {
    const caller = intentsOf(setup.protocol).findIndex(({ id }) => id === intent.id) + 1;
    await runBesidePasses(setup, recorder, sender.record?.(intent), { caller });
  }
  for (const [index, cut] of plan.cuts.entries()) {
    if ((await pass(cut)) !== "interrupted" && index === 0) {
      throw new BoundaryNotReached(`The first pass of ${name} never reaches boundary ${cut}.`);
    }
  }
  for (let retries = 0; (await pass(undefined)) !== "finished"; retries++) {
    if (retries === MAX_RETRIES) {
      throw new UsageError(`${name} still asks to try again after ${MAX_RETRIES} retries.`);
    }
  }
  await recorder.finishBackgroundWork();
}

/** Runs code of the sender that is no pass, if it has any: `record`, or an `on` function. */
async function runBesidePasses(
  setup: CaseSetup,
  recorder: Recorder,
  steps: Steps<unknown> | undefined,
  owner: TransactionOwner,
): Promise<void> {
  if (!steps) return;
  await withStore(setup.databases.orchestrator, (store) =>
    drive(steps, observed(recorder, store, "orchestrator", owner)),
  );
}
