// The steps of a schedule. Users keep schedules, so a step never changes its meaning.

export const faultNames = [
  "crash",
  "lost-request",
  "lost-reply",
  "late-request",
  "receiver-crash",
  "lease-expiry",
  "receipt-expiry",
  "error-reply",
  "failed-transaction",
  "repeated-request",
  "pause",
  "lost-commit-reply",
] as const;
export type Fault = (typeof faultNames)[number];

/** The actions that workers, requests, callers and chores all have. */
const THREAD_ACTIONS = [
  "statement",
  "read-clock",
  "failed-transaction",
  "lost-commit-reply",
  "deadlock",
] as const;
export type ThreadAction = (typeof THREAD_ACTIONS)[number];

/** The actions, by the one field that a step has beside its action. */
export const ACTIONS_BY_FIELD = {
  worker: [
    "transaction",
    "send",
    "finish",
    "start-late",
    "crash",
    "crash-before-commit",
    "crash-and-rename",
    ...THREAD_ACTIONS,
  ],
  request: [
    "handle",
    "reply",
    "lost-request",
    "lost-reply",
    "late-request",
    "receiver-crash",
    "error-reply",
    "error-before-arrival",
    "repeated-request",
    ...THREAD_ACTIONS,
  ],
  caller: ["transaction", "finish", "crash", ...THREAD_ACTIONS],
  chore: ["transaction", "finish", ...THREAD_ACTIONS],
  seconds: ["wait", "pause"],
} as const;
export type Field = keyof typeof ACTIONS_BY_FIELD;

export const EXPIRY_ACTIONS = [
  "lease-expiry",
  "receipt-expiry",
  "lease-expiry-begins",
  "receipt-expiry-begins",
  /** The same as `lease-expiry`, but no fault: the run could not go on without it. */
  "lease-ends",
] as const;
export const BARE_ACTIONS = [...EXPIRY_ACTIONS, "falling-ids"] as const;

export type StepWith<F extends Field> = {
  readonly action: (typeof ACTIONS_BY_FIELD)[F][number];
} & Readonly<Record<F, number>>;
export type ExpiryStep = { readonly action: (typeof EXPIRY_ACTIONS)[number] };
export type ActorStep =
  StepWith<"worker"> | StepWith<"request"> | StepWith<"caller"> | StepWith<"chore">;
export type Step =
  ActorStep | StepWith<"seconds"> | ExpiryStep | { readonly action: "falling-ids" };

/** Whoever runs a generator. */
export type Actor =
  | { readonly worker: number }
  | { readonly request: number }
  | { readonly caller: number }
  | { readonly chore: number };

const FAULT_BY_ACTION = new Map<Step["action"], Fault>([
  ...faultNames.map((fault) => [fault, fault] as const),
  ["crash-before-commit", "crash"],
  ["crash-and-rename", "crash"],
  ["error-before-arrival", "error-reply"],
  ["lease-expiry-begins", "lease-expiry"],
  ["receipt-expiry-begins", "receipt-expiry"],
]);

export function faultOf({ action }: Step): Fault | undefined {
  return FAULT_BY_ACTION.get(action);
}

export function isFault(step: Step): boolean {
  return faultOf(step) !== undefined;
}

const ONLY_WHEN_CHOSEN: readonly Step["action"][] = [
  "statement",
  "read-clock",
  "start-late",
  "lease-ends",
  "falling-ids",
];

/**
 * Whether this is an ordinary step, which a run takes when nobody chooses another. Faults are not,
 * and neither are parts of a step, such as a single statement.
 */
export function isWholeStep(step: Step): boolean {
  return !isFault(step) && !ONLY_WHEN_CHOSEN.includes(step.action);
}

export function hasActor(step: Step): step is ActorStep {
  return "worker" in step || "request" in step || "caller" in step || "chore" in step;
}

/** Another step by the same actor. */
export function stepBy(actor: Actor, action: ActorStep["action"]): ActorStep {
  if ("worker" in actor) return { action, worker: actor.worker } as ActorStep;
  if ("request" in actor) return { action, request: actor.request } as ActorStep;
  if ("caller" in actor) return { action, caller: actor.caller } as ActorStep;
  return { action, chore: actor.chore } as ActorStep;
}

export function describeActor(actor: Actor): string {
  if ("worker" in actor) return `worker ${actor.worker}`;
  if ("request" in actor) return `request ${actor.request}`;
  return "caller" in actor ? `caller ${actor.caller}` : `chore ${actor.chore}`;
}

/** A step in a few words, such as `send by worker 1`. Equal steps have equal words. */
export function describeStep(step: Step): string {
  if (hasActor(step))
    return `${step.action} ${"request" in step ? "of" : "by"} ${describeActor(step)}`;
  return "seconds" in step ? `${step.action} ${step.seconds} s` : step.action;
}
