// The steps that can come next, in the words of their buttons.
import { READS_CLOCK } from "../model/database/behaviours.ts";
import { longestPauseOf } from "../model/explorer/pauses.ts";
import type { Pending } from "../model/machine/history.ts";
import { ordinaryRun } from "../model/machine/ordinary-run.ts";
import { possibleSteps } from "../model/machine/possible-steps.ts";
import { replyIn } from "../model/machine/request-moves.ts";
import {
  flightNumbered,
  isInTransaction,
  type State,
  type Thread,
} from "../model/machine/state.ts";
import {
  type ActorStep,
  hasActor,
  isFault,
  isWholeStep,
  type Step,
} from "../model/machine/steps.ts";
import { threadOf } from "../model/machine/threads.ts";
import { take } from "../model/machine/transition.ts";
import { describeSeconds } from "../trace/phrases.ts";
import { nameOf, pendingOf } from "./actors.ts";
import type { Play } from "./play.ts";

const MAX_STEPS_TRIED = 40;
const WAITS: readonly Step[] = [30, 120].map((seconds) => ({ action: "wait", seconds }));

const COMMON_FAULTS: readonly Step["action"][] = [
  "crash",
  "lost-request",
  "lost-reply",
  "late-request",
  "receiver-crash",
  "lease-expiry",
  "receipt-expiry",
];

export interface Choice {
  readonly step: Step;
  readonly label: string;
  /** A part is less than a whole step, such as one statement. */
  readonly kind: "step" | "part" | "fault" | "time";
  /** Most runs do without it, so its button can stay folded away. */
  readonly isRare: boolean;
}

export function choicesIn(play: Play): Choice[] {
  const { state } = play;
  const possible = possibleSteps(play.machine, state);
  // Expiries can come at any time, so they go last and the other buttons keep their places.
  const steps = [...possible.filter(hasActor), ...possible.filter((step) => !hasActor(step))];
  return [...steps, ...clockSteps(play)].map((step) => ({
    step,
    label: labelOf(play, state, step),
    kind: kindOf(step),
    isRare: !isWholeStep(step) && !COMMON_FAULTS.includes(step.action),
  }));
}

function clockSteps(play: Play): readonly Step[] {
  const { protocol, state } = play;
  if (!readsClock(play)) return protocol.sender.retryDelaySeconds || state.clock > 0 ? WAITS : [];
  const seconds = longestPauseOf(protocol);
  return seconds > 0 ? [...WAITS, { action: "pause", seconds }] : WAITS;
}

/** Whether the protocol has read the clock in the reader's run, or does so in a run without faults. */
function readsClock({ machine }: Play): boolean {
  const run = ordinaryRun(machine, machine.start(1), MAX_STEPS_TRIED);
  while (!machine.behaviours.has(READS_CLOCK)) {
    if (run.next().done) return false;
  }
  return true;
}

function kindOf(step: Step): Choice["kind"] {
  if (isFault(step)) return "fault";
  if (step.action === "wait") return "time";
  return isWholeStep(step) ? "step" : "part";
}

/** `state` is the one in which the step is taken. */
export function labelOf(play: Play, state: State, step: Step): string {
  if (hasActor(step)) return actorLabel(play, state, step);
  if (step.action === "falling-ids") return "Draw ids in falling order";
  if (step.action === "lease-ends") return "Wait until the lease ends";
  if (step.action === "wait") return `Let ${step.seconds} s pass`;
  if ("seconds" in step) return `Pause everything for ${describeSeconds(step.seconds)}`;
  const what = step.action.startsWith("lease") ? "the lease" : "receipts";
  if (step.action.endsWith("begins")) return `Begin to expire ${what}, step by step`;
  const first = take(play.machine, state, step).events.find(({ kind }) => kind === "transaction");
  return first?.kind === "transaction" ? `Expire ${what}: “${first.name}”` : `Expire ${what}`;
}

function actorLabel(play: Play, state: State, step: ActorStep): string {
  const who = nameOf(play, state, step);
  if (step.action === "crash") return `Crash ${who}`;
  if (step.action === "crash-and-rename") return `Crash ${who}, and give it a new name`;
  const pending = pendingOf(play, state, step) as Pending;
  const isOpen = isInTransaction((threadOf(play.machine, state, step) as Thread).point);
  const subject = who.replace(/^(?:the )?(.)/, (_, first: string) => first.toUpperCase());
  const request = "request" in step ? requestName(play, state, step.request) : "";
  const forRequest = request && ` for ${request}`;
  const transaction = pending.kind === "begin" ? `“${pending.name}”${forRequest}` : undefined;
  switch (step.action) {
    case "transaction":
    case "handle":
      if (!transaction) return `${subject}: take in ${request}`;
      return `${subject}: ${isOpen ? "finish" : "run"} ${transaction}`;
    case "statement":
      return `${subject}: one statement of ${transaction}`;
    case "read-clock":
      return `${subject}: only read the clock${forRequest}`;
    case "start-late":
      return `${subject}: start late, and know only the stored row`;
    case "send":
      return `${subject}: send request ${state.requestsSent + 1} (${requestIn(play, pending)})`;
    case "finish":
      return `${subject}: end${"worker" in step ? " the pass" : ""}`;
    case "reply":
      return `Deliver the reply to ${request} (${replyIn(pending).status})`;
    case "deadlock":
      return `Database: end the deadlock by failing ${transaction} of ${who}`;
    case "failed-transaction":
      return `Fail ${transaction}${request ? "" : ` of ${who}`}`;
    case "lost-commit-reply":
      return `Commit ${transaction}${request ? "" : ` of ${who}`}, and lose the database’s reply`;
    case "crash-before-commit":
      return `Crash ${who} before ${transaction} commits`;
    case "lost-request":
      return `Lose ${request}`;
    case "lost-reply":
      return `Lose the reply to ${request}`;
    case "late-request":
      return `Delay ${request} past the timeout`;
    case "error-reply":
      return `Answer ${request} with a gateway error`;
    case "error-before-arrival":
      return `Drop ${request} with a gateway error`;
    case "repeated-request":
      return `Repeat ${request} in the network`;
    case "receiver-crash":
      return `Kill the handler of ${request}`;
  }
}

function requestName({ machine }: Play, state: State, request: number): string {
  const { waiter, body } = flightNumbered(state, request);
  const intent = machine.intents.length > 1 ? ` of ${body.intent}` : "";
  return `${waiter === undefined ? "late " : ""}request ${request}${intent}`;
}

function requestIn({ machine }: Play, pending: Pending): string {
  if (pending.kind !== "call") return "";
  const { kind, intent } = pending.request;
  return machine.intents.length > 1 ? `${kind} for ${intent}` : kind;
}
