import { UsageError } from "../../../common/usage-error.ts";
import type { Intent } from "../../language/messages.ts";
import type { Outcome } from "../../language/protocol.ts";
import { callerSubmits, jobFor, workerName } from "../../language/rules.ts";
import { withStore } from "../../model/store.ts";
import { observed } from "./actors.ts";
import { type CaseSetup, readSide } from "./case-setup.ts";
import { drive } from "./drive.ts";
import type { PassRunner } from "./exception-pass.ts";
import type { Recorder } from "./recorder.ts";

const MAX_RETRIES = 100;

export class BoundaryNotReached extends UsageError {}

export interface Plan {
  readonly intent: Intent;
  readonly cuts: readonly number[];
  readonly resubmit: boolean;
  readonly runPass: PassRunner;
}

/** One pass for each boundary in the plan, then whole passes until the sender is finished. */
export async function runPasses(setup: CaseSetup, recorder: Recorder, plan: Plan): Promise<void> {
  const { name, sender } = setup.protocol;
  let callerIsGone = false;
  const pass = async (cut: number | undefined): Promise<Outcome | "interrupted"> => {
    const orchestrator = await readSide(setup, "orchestrator");
    const isSubmitted = !callerIsGone && callerSubmits(sender, orchestrator, plan.intent.id);
    const outcome = await plan.runPass(setup, recorder, jobFor(plan.intent, 1, isSubmitted), cut);
    if (outcome === "interrupted") {
      callerIsGone = !plan.resubmit;
      await afterCrash(setup, recorder);
    }
    if (outcome !== "finished") recorder.wait(sender.retryDelaySeconds);
    return outcome;
  };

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
}

async function afterCrash(setup: CaseSetup, recorder: Recorder): Promise<void> {
  const lapse = setup.protocol.sender.on?.crash?.(workerName(1));
  if (!lapse) return;
  await withStore(setup.databases.orchestrator, (store) =>
    drive(lapse, observed(recorder, store, "orchestrator", {})),
  );
}
