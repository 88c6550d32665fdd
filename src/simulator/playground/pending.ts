// What a worker or a handler would do next.
import type { Pending } from "../model/machine/history.ts";
import {
  type Flight,
  lookAhead,
  type Machine,
  pointOf,
  type State,
} from "../model/machine/state.ts";

/** Nothing, for a worker that is finished. */
export function pendingOfWorker(
  machine: Machine,
  state: State,
  worker: number,
): Pending | undefined {
  const point = pointOf(machine, state, worker);
  return point && lookAhead(point, state).point.pending;
}

export function pendingOfHandler(state: State, flight: Flight): Pending {
  return lookAhead(flight.handler, state).point.pending;
}
