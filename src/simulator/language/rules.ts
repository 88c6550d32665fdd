// The rules of the language, which every driver enforces in the same words.

import { checkOptionNames, checkWholeNumber } from "../../common/check-input.ts";
import { UsageError } from "../../common/usage-error.ts";
import type { Intent, Reply, Request } from "./messages.ts";
import { statusOf, statusTable, tablesOf } from "./observer.ts";
import type { Handler, Job, Outcome, Protocol, Receiver, Sender } from "./protocol.ts";
import type { Rows } from "./rows.ts";

/** A pass that loops by itself would never let a driver see that it repeats. */
export const MAX_NEEDS_PER_PASS = 1000;

export function checkProtocol(protocol: Protocol): void {
  const { name, sender, receiver } = protocol ?? {};
  const complete =
    typeof name === "string" &&
    typeof sender?.pass === "function" &&
    typeof receiver?.reserve === "function" &&
    Array.isArray(sender.tables) &&
    Array.isArray(receiver.tables);
  if (!complete) {
    throw new UsageError(
      "A protocol is { name, sender: { tables, pass }, receiver: { tables, reserve } }.",
    );
  }
  // A misspelt hook would never run, and the protocol would look safe from its fault.
  checkOptionNames(sender, ["tables", "pass", "done", "retryDelaySeconds", "on"]);
  checkOptionNames(sender.on ?? {}, ["crash", "timeout", "lease-expiry"]);
  checkOptionNames(receiver, ["tables", "reserve", "lookup", "on"]);
  checkOptionNames(receiver.on ?? {}, ["receiver-crash", "receipt-expiry"]);
  if (!statusTable(sender)) {
    throw new UsageError(`The sender of ${name} needs a table with the columns intent and status.`);
  }
  checkWholeNumber("retryDelaySeconds", sender.retryDelaySeconds ?? 0, 0);
  for (const side of ["orchestrator", "warehouse"] as const) {
    const names = tablesOf(protocol, side).map((table) => table.name);
    const twice = names.find((table, index) => names.indexOf(table) !== index);
    if (twice) throw new UsageError(`The ${side} of ${name} has two tables named ${twice}.`);
  }
}

export function workerName(worker: number): string {
  return `worker ${worker}`;
}

/** What a sentence calls a worker. A lone one needs no number. */
export function senderName(worker: number, workers: number): string {
  return workers === 1 ? "the sender" : workerName(worker);
}

/** The caller hands the intent over only while the orchestrator has no record of it. */
export function callerSubmits(sender: Sender, orchestrator: Rows, intentId: string): boolean {
  return statusOf(sender, orchestrator, intentId) === null;
}

export function jobFor(intent: Intent, worker: number, isSubmitted: boolean): Job {
  const job = { worker: workerName(worker), intentId: intent.id };
  return isSubmitted ? { ...job, submitted: intent } : job;
}

export function checkIsGenerator(steps: unknown): void {
  if (Object.prototype.toString.call(steps) === "[object Generator]") return;
  throw new UsageError("A pass or handler is written function*, and is not async.");
}

export function handlerFor(receiver: Receiver, request: Request): Handler {
  const handler = receiver[request.kind];
  if (!handler) throw new UsageError(`The receiver has no handler for a ${request.kind} request.`);
  return handler(request);
}

export function asOutcome(value: unknown): Outcome {
  if (value === "finished" || value === "try again") return value;
  throw new UsageError(`A pass must return "finished" or "try again", not ${String(value)}.`);
}

export function asReply(value: unknown): Reply {
  if (typeof (value as Reply | undefined)?.status === "string") return value as Reply;
  throw new UsageError(`A handler must return a reply such as { status: "applied" }.`);
}

const PLACES: Readonly<Record<string, string>> = {
  statement: "A row operation must be inside transaction(…).",
  call: "Only a sender's pass can call(…), and never inside a transaction.",
  answer: "Only a receiver's handler can answer(…), and never inside a transaction.",
};

export function misplaced(need: { readonly kind: string }): UsageError {
  if (typeof need?.kind !== "string") {
    return new UsageError("A protocol yielded something that is no step. Write yield*, not yield.");
  }
  return new UsageError(PLACES[need.kind] ?? "A transaction can hold only row operations.");
}

export function endlessPass(): UsageError {
  return new UsageError(
    `One pass yielded over ${MAX_NEEDS_PER_PASS} times. To retry, return "try again".`,
  );
}
