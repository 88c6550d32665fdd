import { misplaced } from "../../language/rules.ts";
import type { Step } from "./schedule.ts";
import { type Flight, lookAhead, type Machine, pointOf, type State } from "./state.ts";

/**
 * Every step that can come next, faults included. `wait` always can, and is not listed. Requests
 * come first: of equally short schedules, the search then keeps the one that is easiest to follow.
 */
export function possibleSteps(machine: Machine, state: State): Step[] {
  const steps: Step[] = [];
  for (const flight of state.flights) addRequestSteps(steps, state, flight);
  const { sender, receiver } = machine.protocol;
  if (sender.on?.["lease-expiry"]) steps.push({ action: "lease-expiry" });
  if (receiver.on?.["receipt-expiry"]) steps.push({ action: "receipt-expiry" });
  for (let worker = 1; worker <= state.workers.length; worker++) {
    if (!state.flights.some((flight) => flight.waiter === worker)) {
      addWorkerSteps(steps, machine, state, worker);
    }
  }
  return steps;
}

function addWorkerSteps(steps: Step[], machine: Machine, state: State, worker: number): void {
  const current = pointOf(machine, state, worker);
  if (!current) return;
  const { pending } = lookAhead(current, state).point;
  if (pending.kind === "begin") {
    steps.push({ action: "transaction", worker }, { action: "crash-before-commit", worker });
  } else if (pending.kind === "call") steps.push({ action: "send", worker });
  else if (pending.kind === "return") steps.push({ action: "finish", worker });
  else throw misplaced(pending);
  if (typeof state.workers[worker - 1] !== "string") steps.push({ action: "crash", worker });
}

function addRequestSteps(steps: Step[], state: State, flight: Flight): void {
  const { number: request, waiter } = flight;
  const { pending } = lookAhead(flight.handler, state).point;
  const hasReply = pending.kind === "return" || pending.kind === "answer";
  if (!hasReply && pending.kind !== "begin") throw misplaced(pending);
  if (waiter === undefined) steps.push({ action: "handle", request });
  else {
    if (hasReply) {
      steps.push({ action: "reply", request }, { action: "lost-reply", request });
      // While the handler runs, a sender that stops is the fault `late-request`.
      steps.push({ action: "crash", worker: waiter });
    } else steps.push({ action: "handle", request }, { action: "late-request", request });
    if (!flight.arrived) steps.push({ action: "lost-request", request });
  }
  steps.push({ action: "receiver-crash", request });
}
