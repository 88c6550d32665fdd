// The soak goes in rounds: record some intents, kill one process while they are being delivered,
// and let the rest finish. So the work cannot run out before the kills, on any machine.
import { setTimeout as sleep } from "node:timers/promises";
import { drive, onTheWallClock } from "../../driver/drive.ts";
import type { Store } from "../../driver/store.ts";
import { defaultIntent, type Intent } from "../../language/messages.ts";
import { transaction } from "../../language/steps.ts";
import { recordIntent } from "../../protocols/outbox.ts";
import type { Activity } from "../processes/activity.ts";
import { type Random, seededRandom } from "../processes/random.ts";
import type { Settings } from "./settings.ts";
import type { SoakProcesses, Victim } from "./soak-processes.ts";

const MAX_INTENTS_PER_ROUND = 200;
/** A kill can find its victim idle, so intents are held back for more rounds than kills. */
const ROUNDS_PER_KILL = 2;
const SPARE_ROUNDS = 8;
/** Fewer steps than one delivery takes, so that the victim is killed before the round ends. */
const STEPS_PER_INTENT = 3;
const MAX_DELAY_MS = 3;

export interface Kill {
  readonly victim: "relay" | "warehouse";
  readonly activity: Activity;
}

export interface Tally {
  submitted: number;
  readonly kills: Kill[];
}

export function killsAtWork({ kills }: { readonly kills: readonly Kill[] }): number {
  return kills.filter(({ activity }) => activity !== "idle").length;
}

export async function playRounds(
  processes: SoakProcesses,
  orchestrator: Store,
  settings: Settings,
  tally: Tally,
  afterRound: () => void,
): Promise<void> {
  const random = seededRandom(String(settings.seed));
  while (tally.submitted < settings.intents) {
    const killsLeft = settings.kills - killsAtWork(tally);
    const roundsLeft = killsLeft > 0 ? killsLeft * ROUNDS_PER_KILL + SPARE_ROUNDS : 1;
    const share = Math.ceil((settings.intents - tally.submitted) / roundsLeft);
    const size = Math.min(share, MAX_INTENTS_PER_ROUND);
    await processes.ready();
    await submit(orchestrator, tally.submitted, size);
    tally.submitted += size;
    if (killsLeft > 0) tally.kills.push(...(await drainAndKill(processes, size, settings, random)));
    await processes.drain();
    afterRound();
  }
}

async function drainAndKill(
  processes: SoakProcesses,
  size: number,
  { relays }: Settings,
  random: Random,
): Promise<Kill[]> {
  const [isWarehouse, relay] = [random() < 0.5, Math.floor(random() * relays)];
  const victim: Victim = isWarehouse ? "warehouse" : relay;
  const steps = 1 + Math.floor((random() * STEPS_PER_INTENT * size) / (isWarehouse ? 1 : relays));
  const delayMs = Math.floor(random() * MAX_DELAY_MS);

  const isDue = processes.afterSteps(victim, steps).then(() => true);
  const drained = processes.drain();
  if (!(await Promise.race([isDue, drained]))) return [];
  if (delayMs > 0) await sleep(delayMs);
  const activity = await processes.kill(victim);
  await drained;
  return [{ victim: isWarehouse ? "warehouse" : "relay", activity }];
}

export function intentNumbered(index: number): Intent {
  const id = `reserve${index + 1}`;
  return { ...defaultIntent, id, key: `${defaultIntent.tenant}:${id}` };
}

function submit(orchestrator: Store, first: number, count: number): Promise<void> {
  const recording = transaction("record intents", function* () {
    for (let index = first; index < first + count; index++) {
      const submitted = intentNumbered(index);
      yield* recordIntent({ worker: "caller", intentId: submitted.id, submitted });
    }
  });
  return drive(recording, onTheWallClock(orchestrator));
}
