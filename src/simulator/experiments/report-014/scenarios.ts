import type { ReplayResult } from "../../driver/replay-model.ts";
import { type ReplayOptions, replay } from "../../in-process/replay.ts";
import type { Protocol } from "../../language/protocol.ts";
import { Machine } from "../../model/machine/machine.ts";
import type { Schedule } from "../../model/machine/schedule.ts";
import { scheduleWith } from "../../model/machine/schedule-with.ts";
import type { Step } from "../../model/machine/steps.ts";
import { take } from "../../model/machine/transition.ts";
import { type LedgerProtocols, ledgerProtocols } from "./protocols.ts";

export interface Scenario extends ReplayResult {
  readonly protocol: Protocol;
  readonly schedule: Schedule;
}

export type Scenarios = Readonly<
  Record<
    "unsafe" | "atomic" | "redelivery" | "reconcile" | "lookupAbsent" | "lookupUnanswered",
    Scenario
  >
>;

/** RESONANCE #014's four scenarios, and the two answers to a lookup that it does not run. */
export async function runScenarios(
  options: ReplayOptions = {},
  { unsafe, redeliver, reconcile }: LedgerProtocols = ledgerProtocols,
): Promise<Scenarios> {
  const play = async (protocol: Protocol, steps: Step[], toRest = true): Promise<Scenario> => {
    const schedule = scheduleWith(protocol, steps, { toRest });
    return {
      protocol,
      schedule,
      ...(await replay(protocol, schedule, { store: "postgres", ...options })),
    };
  };
  const lostAcknowledgement: Step = { action: "lost-reply", request: 1 };
  return {
    unsafe: await play(unsafe, [lostAcknowledgement]),
    atomic: await play(redeliver, stopBeforeOutboxCommits(redeliver), false),
    redelivery: await play(redeliver, [lostAcknowledgement]),
    reconcile: await play(reconcile, [lostAcknowledgement]),
    lookupAbsent: await play(reconcile, [{ action: "lost-request", request: 1 }]),
    lookupUnanswered: await play(
      reconcile,
      [lostAcknowledgement, { action: "lost-reply", request: 2 }],
      false,
    ),
  };
}

/** Stops whichever transaction writes the outbox row, then lets a new pass get as far again. */
function stopBeforeOutboxCommits(protocol: Protocol): Step[] {
  const machine = new Machine(protocol);
  const before: Step[] = [];
  let state = machine.start(1);
  for (const step of scheduleWith(protocol, []).steps) {
    state = take(machine, state, step).state;
    if (state.orchestrator.rows.outbox?.length) {
      return [...before, { action: "crash-before-commit", worker: 1 }, ...before, step];
    }
    before.push(step);
  }
  throw new Error(`${protocol.name} never writes an outbox row.`);
}
