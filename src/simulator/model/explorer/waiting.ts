// Waiting is no fault. A worker that finds a row leased has to wait until the lease ends, and must not
// be called stuck for that. So where a run cannot go on, the search may let time pass, or end the
// leases, at no cost. It does so only there: anywhere else, that is the fault `pause` or `lease-expiry`.
import { READS_CLOCK } from "../database/behaviours.ts";
import type { Machine } from "../machine/machine.ts";
import { isUnlisted } from "../machine/possible-steps.ts";
import { isAtRest, type State } from "../machine/state.ts";
import { keyOf } from "../machine/state-key.ts";
import type { Step } from "../machine/steps.ts";
import { stateAfter } from "../machine/transition.ts";
import { secondsUntilChange } from "./pauses.ts";
import { cutOffFromGoal } from "./search.ts";
import type { Searched, StateVisit } from "./violations.ts";

/** Adds the ways to wait in the states that cannot finish. Returns the visits that got a new one. */
export function addWaits(
  machine: Machine,
  { stuck }: Searched,
  waits: Map<string, readonly Step[]>,
): StateVisit[] {
  return stuck.filter(({ state }) => {
    if (!isBetweenPasses(state) || waits.has(keyOf(machine, state))) return false;
    const steps = waysToWait(machine, state);
    waits.set(keyOf(machine, state), steps);
    return steps.length > 0;
  });
}

/**
 * Ends a search that has used up its waits. One more wait might let the `waiting` states finish, so
 * they join the frontier: no state that leads to them is stuck, and the search cannot give a pass.
 */
export function outOfWaits(
  { visits, stop }: Searched,
  waiting: readonly StateVisit[],
  most: number,
): Searched {
  const frontier = [...(stop?.frontier ?? []), ...waiting];
  const reason = `The search stopped at its limit of ${most} waits in one run.`;
  return {
    visits,
    stop: { reason, limit: "waits", ...stop, frontier },
    stuck: cutOffFromGoal(visits, isAtRest, frontier),
  };
}

/** A run may wait only between passes. To hold up a request or a running pass is a fault. */
function isBetweenPasses({ workers, flights, chores }: State): boolean {
  return flights.length + chores.length === 0 && workers.every((each) => typeof each === "string");
}

function waysToWait(machine: Machine, state: State): Step[] {
  const leaseEnds: Step = { action: "lease-ends" };
  const endsALease =
    isUnlisted(machine, state, leaseEnds) &&
    keyOf(machine, stateAfter(machine, state, [leaseEnds])) !== keyOf(machine, state);
  const seconds = machine.behaviours.has(READS_CLOCK) && secondsUntilChange(machine, state);
  return [
    ...(endsALease ? [leaseEnds] : []),
    ...(seconds ? [{ action: "wait", seconds } as const] : []),
  ];
}
