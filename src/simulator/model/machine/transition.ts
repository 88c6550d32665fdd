// What each step of a schedule means. The explorer, replay and the playground all come through here.
import { UsageError } from "../../../common/usage-error.ts";
import type { TraceEvent } from "../../trace/trace.ts";
import { Move, type Transacting } from "./move.ts";
import { possibleSteps } from "./possible-steps.ts";
import {
  crashHandler,
  delayRequest,
  deliverReply,
  dropReply,
  handle,
  loseRequest,
} from "./request-moves.ts";
import { describeStep, type RequestStep, type Step, type WorkerStep } from "./schedule.ts";
import type { Flight, Machine, State } from "./state.ts";
import { crashWorker, rollBackTransaction, stepWorker, timeOut } from "./worker-moves.ts";

export interface Moved {
  readonly state: State;
  readonly events: readonly TraceEvent[];
}

/** Takes a step that `possibleSteps` listed. It yields each transaction for the driver to run. */
export function* transition(machine: Machine, state: State, step: Step): Transacting<Moved> {
  const move = new Move(machine, state);
  const { sender, receiver } = machine.protocol;
  if ("worker" in step) yield* moveWorker(move, step);
  else if ("request" in step) yield* moveRequest(move, step);
  else if (step.action === "wait") move.wait(step.seconds);
  else if (step.action === "lease-expiry") {
    yield* move.lapse("orchestrator", step.action, () => sender.on?.["lease-expiry"]?.());
  } else yield* move.lapse("warehouse", step.action, () => receiver.on?.["receipt-expiry"]?.());
  return move;
}

export function checkFit(machine: Machine, state: State, step: Step, position: number): void {
  if (step.action === "wait") return;
  const possible = possibleSteps(machine, state).map(describeStep);
  if (possible.includes(describeStep(step))) return;
  throw new UsageError(
    `Step ${position} of the schedule (${describeStep(step)}) does not fit ` +
      `${machine.protocol.name}. Possible there: ${possible.join(", ") || "nothing"}.`,
  );
}

function* moveWorker(move: Move, { action, worker }: WorkerStep): Transacting<void> {
  if (action !== "crash" && action !== "crash-before-commit")
    return yield* stepWorker(move, worker);
  if (action === "crash-before-commit") yield* rollBackTransaction(move, worker);
  const awaited = move.state.flights.find((flight) => flight.waiter === worker);
  if (awaited) dropReply(move, awaited, worker);
  yield* crashWorker(move, worker);
}

function* moveRequest(move: Move, { action, request }: RequestStep): Transacting<void> {
  const flight = move.state.flights.find(({ number }) => number === request) as Flight;
  const waiter = flight.waiter as number;
  switch (action) {
    case "handle":
      return yield* handle(move, flight);
    case "reply":
      return deliverReply(move, flight, waiter);
    case "lost-reply":
      dropReply(move, flight, waiter);
      return yield* timeOut(move, waiter, request);
    case "lost-request":
      return yield* loseRequest(move, flight, waiter);
    case "late-request":
      return yield* delayRequest(move, flight, waiter);
    case "receiver-crash":
      return yield* crashHandler(move, flight);
  }
}
