import { checkChoice, checkWholeNumber } from "../../../common/check-input.ts";
import { messageOf } from "../../../common/message-of.ts";
import { UsageError } from "../../../common/usage-error.ts";

export const faultNames = [
  "crash",
  "lost-request",
  "lost-reply",
  "late-request",
  "receiver-crash",
  "lease-expiry",
  "receipt-expiry",
] as const;
export type Fault = (typeof faultNames)[number];

const WORKER_ACTIONS = ["transaction", "send", "finish", "crash", "crash-before-commit"] as const;
const REQUEST_ACTIONS = [
  "handle",
  "reply",
  "lost-request",
  "lost-reply",
  "late-request",
  "receiver-crash",
] as const;
const EXPIRIES = ["lease-expiry", "receipt-expiry"] as const;

export type WorkerStep = {
  readonly action: (typeof WORKER_ACTIONS)[number];
  readonly worker: number;
};
export type RequestStep = {
  readonly action: (typeof REQUEST_ACTIONS)[number];
  readonly request: number;
};
export type Step =
  | WorkerStep
  | RequestStep
  | { readonly action: (typeof EXPIRIES)[number] }
  | { readonly action: "wait"; readonly seconds: number };

/** It names no protocol, so the schedule that breaks one protocol can be tried on its repair. */
export interface Schedule {
  readonly format: 1;
  readonly workers: number;
  readonly steps: readonly Step[];
}

export const MAX_WORKERS = 8;
export const MAX_STEPS = 2000;

export function scheduleOf(steps: readonly Step[], workers = 1): Schedule {
  return { format: 1, workers, steps };
}

export function isFault(step: Step): boolean {
  return step.action === "crash-before-commit" || faultNames.includes(step.action as Fault);
}

/** A step in a few words, such as `send by worker 1`. Equal steps have equal words. */
export function describeStep(step: Step): string {
  if ("worker" in step) return `${step.action} by worker ${step.worker}`;
  if ("request" in step) return `${step.action} of request ${step.request}`;
  return "seconds" in step ? `wait ${step.seconds} s` : step.action;
}

/** Checks a schedule that came from a file, a link or a cell, and drops what does not belong. */
export function parseSchedule(value: unknown): Schedule {
  const { format, workers, steps } = (value ?? {}) as Partial<Record<keyof Schedule, unknown>>;
  if (typeof format === "number" && format > 1) {
    throw new UsageError(`This schedule has format ${format}, which needs a newer Lost Reply.`);
  }
  if (format !== 1 || !Array.isArray(steps)) {
    throw new UsageError('A schedule is { "format": 1, "workers": 1, "steps": [ … ] }.');
  }
  checkWholeNumber("A schedule's workers", workers, 1, MAX_WORKERS);
  if (steps.length > MAX_STEPS) throw new UsageError(`A schedule has at most ${MAX_STEPS} steps.`);
  return scheduleOf(steps.map(parseNumberedStep), workers as number);
}

function parseNumberedStep(value: unknown, index: number): Step {
  try {
    return parseStep(value);
  } catch (error) {
    throw new UsageError(`Step ${index + 1} of the schedule: ${messageOf(error)}`);
  }
}

function parseStep(value: unknown): Step {
  const given = (value ?? {}) as Record<string, unknown>;
  const { action } = given;
  checkChoice("action", action, [...WORKER_ACTIONS, ...REQUEST_ACTIONS, ...EXPIRIES, "wait"]);
  const isAmong = (actions: readonly string[]): boolean => actions.includes(action);
  if (isAmong(EXPIRIES)) return { action } as Step;
  const field = isAmong(WORKER_ACTIONS)
    ? "worker"
    : isAmong(REQUEST_ACTIONS)
      ? "request"
      : "seconds";
  checkWholeNumber(field, given[field], 1);
  return { action, [field]: given[field] } as Step;
}
