import { UsageError } from "../../../common/usage-error.ts";
import type { Intent } from "../../language/messages.ts";
import type { Outcome } from "../../language/protocol.ts";
import { callerSubmits, jobFor, workerName } from "../../language/rules.ts";
import { withStore } from "../../model/store.ts";
import { observed } from "./actors.ts";
import { drive } from "./drive.ts";
import type { PassRunner } from "./exception-pass.ts";
import type { Recorder } from "./recorder.ts";
import { readSide, type Site } from "./site.ts";

const MAX_RETRIES = 100;

export class BoundaryNotReached extends UsageError {}

export interface Plan {
  readonly intent: Intent;
  readonly cuts: readonly number[];
  readonly resubmit: boolean;
  readonly runPass: PassRunner;
}

/** One pass for each boundary in the plan, then whole passes until the sender is finished. */
export async function runPasses(site: Site, recorder: Recorder, plan: Plan): Promise<void> {
  const { name, sender } = site.protocol;
  let callerIsGone = false;
  const pass = async (cut: number | undefined): Promise<Outcome | "interrupted"> => {
    const orchestrator = await readSide(site, "orchestrator");
    const isSubmitted = !callerIsGone && callerSubmits(sender, orchestrator, plan.intent.id);
    const outcome = await plan.runPass(site, recorder, jobFor(plan.intent, 1, isSubmitted), cut);
    if (outcome === "interrupted") {
      callerIsGone = !plan.resubmit;
      await afterCrash(site, recorder);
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

async function afterCrash(site: Site, recorder: Recorder): Promise<void> {
  const lapse = site.protocol.sender.on?.crash?.(workerName(1));
  if (!lapse) return;
  await withStore(site.databases.orchestrator, (store) =>
    drive(lapse, observed(recorder, store, "orchestrator", {})),
  );
}
