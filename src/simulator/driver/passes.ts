import { UsageError } from "../../common/errors.ts";
import type { Intent } from "../language/messages.ts";
import { intentsOf, isRecorded } from "../language/observer.ts";
import type { Job, Outcome } from "../language/protocol.ts";
import { jobFor, relayJob, workerName } from "../language/rules.ts";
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
      await afterCrash(setup, recorder);
    }
    if (outcome !== "finished") recorder.wait(sender.retryDelaySeconds);
    return outcome;
  };

  for (const intent of plan.intents) await callerRecords(setup, recorder, intent);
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

async function callerRecords(setup: CaseSetup, recorder: Recorder, intent: Intent): Promise<void> {
  const steps = setup.protocol.sender.record?.(intent);
  if (!steps) return;
  const caller = intentsOf(recorder.protocol).findIndex(({ id }) => id === intent.id) + 1;
  await withStore(setup.databases.orchestrator, (store) =>
    drive(steps, observed(recorder, store, "orchestrator", { caller })),
  );
}

async function afterCrash(setup: CaseSetup, recorder: Recorder): Promise<void> {
  const steps = setup.protocol.sender.on?.crash?.(workerName(1));
  if (!steps) return;
  await withStore(setup.databases.orchestrator, (store) =>
    drive(steps, observed(recorder, store, "orchestrator", { cause: "crash" })),
  );
}
