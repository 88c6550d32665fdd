// The steps that can come next, in the words of their buttons.
import type { Reply } from "../language/messages.ts";
import { senderName } from "../language/rules.ts";
import type { Pending } from "../model/machine/history.ts";
import { possibleSteps } from "../model/machine/possible-steps.ts";
import {
  isFault,
  type RequestStep,
  type Step,
  type WorkerStep,
} from "../model/machine/schedule.ts";
import type { Flight, State } from "../model/machine/state.ts";
import { usesClock } from "./clock.ts";
import { pendingOfHandler, pendingOfWorker } from "./pending.ts";
import type { Play } from "./play.ts";

const WAITS: readonly Step[] = [30, 120].map((seconds) => ({ action: "wait", seconds }));

export interface Choice {
  readonly step: Step;
  readonly label: string;
  readonly kind: "step" | "fault" | "time";
}

export function choicesIn(play: Play): Choice[] {
  const { state } = play;
  const possible = possibleSteps(play.machine, state);
  // Expiries can come at any time, so they go last and the other buttons keep their places.
  const steps = [...possible.filter(hasActor), ...possible.filter((step) => !hasActor(step))];
  return [...steps, ...(usesClock(play) ? WAITS : [])].map((step) => ({
    step,
    label: labelOf(play, state, step),
    kind: isFault(step) ? "fault" : step.action === "wait" ? "time" : "step",
  }));
}

function hasActor(step: Step): boolean {
  return "worker" in step || "request" in step;
}

/** `state` is the one in which the step is taken. */
export function labelOf(play: Play, state: State, step: Step): string {
  if ("worker" in step) return workerLabel(play, state, step);
  if ("request" in step) return requestLabel(state, step);
  if (step.action === "wait") return `Let ${step.seconds} s pass`;
  const expire = step.action === "lease-expiry" ? "Expire the lease" : "Expire receipts";
  const lapse = play.memory.take(state, step).events.find(({ kind }) => kind === "transaction");
  return lapse?.kind === "transaction" ? `${expire}: “${lapse.name}”` : expire;
}

function workerLabel(play: Play, state: State, { action, worker }: WorkerStep): string {
  const pending = pendingOfWorker(play.machine, state, worker);
  const who = senderName(worker, play.workers);
  const subject = play.workers === 1 ? "Sender" : `Worker ${worker}`;
  if (action === "crash") return `Crash ${who}`;
  if (pending?.kind === "call") {
    return `${subject}: send request ${state.requestsSent + 1} (${pending.request.kind})`;
  }
  if (pending?.kind !== "begin") return `${subject}: end the pass`;
  return action === "transaction"
    ? `${subject}: run “${pending.name}”`
    : `Crash ${who} before “${pending.name}” commits`;
}

function requestLabel(state: State, { action, request }: RequestStep): string {
  const flight = state.flights.find(({ number }) => number === request) as Flight;
  const pending = pendingOfHandler(state, flight);
  const name = `${flight.waiter === undefined ? "late request" : "request"} ${request}`;
  switch (action) {
    case "handle":
      return pending.kind === "begin"
        ? `Warehouse: run “${pending.name}” for ${name}`
        : `Warehouse: take in ${name}`;
    case "reply":
      return `Deliver the reply to ${name} (${replyIn(pending)?.status})`;
    case "lost-request":
      return `Lose ${name}`;
    case "lost-reply":
      return `Lose the reply to ${name}`;
    case "late-request":
      return `Delay ${name} past the timeout`;
    case "receiver-crash":
      return `Crash the warehouse during ${name}`;
  }
}

export function replyIn(pending: Pending): Reply | undefined {
  if (pending.kind === "answer") return pending.reply;
  return pending.kind === "return" ? (pending.value as Reply) : undefined;
}
