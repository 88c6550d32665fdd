// A schedule is the list of steps of one run, as JSON. Users store schedules and share them in
// links, so the format must stay readable.
import { checkChoice, checkWholeNumber } from "../../../common/check-input.ts";
import { messageOf, UsageError } from "../../../common/errors.ts";
import { ACTIONS_BY_FIELD, BARE_ACTIONS, type Field, type Step } from "./steps.ts";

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

const ACTIONS = [...new Set([...Object.values(ACTIONS_BY_FIELD).flat(), ...BARE_ACTIONS])];

function parseStep(value: unknown): Step {
  const given = (value ?? {}) as Record<string, unknown>;
  const { action } = given;
  checkChoice("action", action, ACTIONS);
  const fields = fieldsOf(action);
  const field = fields.find((name) => name in given) ?? fields[0];
  if (field === undefined) return { action } as Step;
  checkWholeNumber(field, given[field], 1);
  return { action, [field]: given[field] } as Step;
}

/** The fields of which a step with this action has one. */
export function fieldsOf(action: string): Field[] {
  return Object.entries<readonly string[]>(ACTIONS_BY_FIELD)
    .filter(([, actions]) => actions.includes(action))
    .map(([field]) => field as Field);
}
