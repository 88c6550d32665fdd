// The rules of the language, which every driver enforces in the same words.

import { UsageError } from "../../common/errors.ts";
import { didYouMean } from "../../common/wording.ts";
import { copyOf, type Intent, type Reply, type Request } from "./messages.ts";
import { isGenerator } from "./mistakes.ts";
import type { Handler, Job, Outcome, Receiver } from "./protocol.ts";

/** Stops a pass that retries in a loop of its own, where no driver can see the repetition. */
export const MAX_NEEDS_PER_PASS = 1000;

/** What `job.worker` holds. A worker that comes back under a new name is "worker 1.1", then "worker 1.2". */
export function workerName(worker: number, renames = 0): string {
  return `worker ${worker}${renames > 0 ? `.${renames}` : ""}`;
}

/** What a sentence calls a worker. A lone one needs no number. */
export function senderName(worker: number, workers: number): string {
  return workers === 1 ? "the sender" : workerName(worker);
}

export function jobFor(intent: Intent, worker: number, isSubmitted: boolean): Job {
  const job = { worker: workerName(worker), intentId: intent.id };
  return isSubmitted ? { ...job, submitted: intent } : job;
}

/** The job of a sender that has `record`. It has no intent, so reading `intentId` is an error. */
export function relayJob(worker: number): Job {
  const refuse = (): never => {
    throw new UsageError("A sender with record(intent) gets no intentId. Select the pending rows.");
  };
  return Object.defineProperty({ worker: workerName(worker) }, "intentId", { get: refuse }) as Job;
}

export function checkIsGenerator(steps: unknown): void {
  if (isGenerator(steps)) return;
  throw new UsageError("A pass or handler is written function*, and is not async.");
}

export function handlersOf(receiver: Receiver): NonNullable<Receiver["handlers"]> {
  const { reserve, lookup, handlers } = receiver;
  return { ...(reserve && { reserve }), ...(lookup && { lookup }), ...handlers };
}

/** The handler gets a copy of the request, as it would over a network. */
export function handlerFor(receiver: Receiver, request: Request): Handler {
  const handlers = handlersOf(receiver);
  const handler = Object.hasOwn(handlers, request.kind) ? handlers[request.kind] : undefined;
  if (handler) return handler(copyOf(request));
  const hint = didYouMean(request.kind, Object.keys(handlers));
  throw new UsageError(`The receiver has no handler for a ${request.kind} request.${hint}`);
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
    return new UsageError(
      "A protocol yielded something that is not a step. Write yield*, not yield.",
    );
  }
  return new UsageError(PLACES[need.kind] ?? "A transaction can hold only row operations.");
}

export function endlessPass(): UsageError {
  return new UsageError(
    `One pass yielded over ${MAX_NEEDS_PER_PASS} times. To retry, return "try again".`,
  );
}
