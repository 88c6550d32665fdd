// Waiting is no fault. A worker that finds a row leased has to wait until the lease ends, and must not
// be called stuck for that. So where a run cannot go on, the search may let time pass, or end the
// leases, at no cost. It does so only there: anywhere else, that is the fault `pause` or `lease-expiry`.
import { READS_CLOCK } from "../database/behaviours.ts";
import type { Machine } from "../machine/machine.ts";
import { isUnlisted } from "../machine/possible-steps.ts";
import type { State } from "../machine/state.ts";
import { keyOf } from "../machine/state-key.ts";
import type { Step } from "../machine/steps.ts";
import { secondsUntilChange } from "./pauses.ts";
import type { Searched } from "./violations.ts";

/** Adds the ways to wait in the states that cannot finish. Returns whether it has added any. */
export function addWaits(
  machine: Machine,
  { stuck }: Searched,
  waits: Map<string, readonly Step[]>,
): boolean {
  let hasAdded = false;
  for (const { state } of stuck) {
    if (!isBetweenPasses(state) || waits.has(keyOf(machine, state))) continue;
    const steps = waysToWait(machine, state);
    waits.set(keyOf(machine, state), steps);
    hasAdded ||= steps.length > 0;
  }
  return hasAdded;
}

/** A run may wait only between passes. To hold up a request or a running pass is a fault. */
function isBetweenPasses({ workers, flights, chores }: State): boolean {
  return flights.length + chores.length === 0 && workers.every((each) => typeof each === "string");
}

function waysToWait(machine: Machine, state: State): Step[] {
  const leaseEnds: Step = { action: "lease-ends" };
  const seconds = machine.behaviours.has(READS_CLOCK) && secondsUntilChange(machine, state);
  return [
    ...(isUnlisted(machine, state, leaseEnds) ? [leaseEnds] : []),
    ...(seconds ? [{ action: "wait", seconds } as const] : []),
  ];
}
