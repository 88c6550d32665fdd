// Which steps can come next in a state. The explorer tries them, the playground offers them as
// buttons, and `replay` checks a schedule against them.
import { misplaced } from "../../language/rules.ts";
import type { Pending } from "./history.ts";
import type { Machine } from "./machine.ts";
import { isReply } from "./request-moves.ts";
import {
  type Flight,
  flightAwaitedBy,
  isAboutToReadClock,
  isFinished,
  isInTransaction,
  lookAhead,
  type State,
  type Thread,
} from "./state.ts";
import { type Actor, isWholeStep, type Step, stepBy } from "./steps.ts";
import { isBlocked, isDeadlocked, sideOf, threadOf } from "./threads.ts";

/**
 * Every step that can come next, except those of `isUnlisted`. Requests come first: of equally
 * short schedules, the search then keeps the one that is easiest to follow.
 */
export function possibleSteps(machine: Machine, state: State, withFaults = true): Step[] {
  const list = new StepList(machine, state, withFaults);
  for (const flight of state.flights) list.addRequest(flight);
  list.addExpiries();
  for (const { number } of state.chores) list.addBackground({ chore: number });
  for (let caller = 1; caller <= state.callers.length; caller++) list.addCaller(caller);
  for (let worker = 1; worker <= state.workers.length; worker++) list.addWorker(worker);
  return list.steps;
}

/** The step that a run takes next if nobody chooses another, and no fault happens. */
export function firstOrdinaryStep(machine: Machine, state: State): Step | undefined {
  return possibleSteps(machine, state, false).find(isWholeStep);
}

/**
 * Whether a step is allowed although `possibleSteps` does not list it. These steps matter only to
 * some protocols, so the explorer adds them itself where they do.
 */
export function isUnlisted(machine: Machine, state: State, step: Step): boolean {
  if (step.action === "falling-ids") return state.freshIds === 0;
  if (step.action === "lease-ends") return Boolean(machine.hooks["lease-expiry"]);
  if (step.action === "crash-and-rename") return step.worker <= state.workers.length;
  return "seconds" in step;
}

class StepList {
  readonly steps: Step[] = [];

  constructor(
    private readonly machine: Machine,
    private readonly state: State,
    private readonly withFaults: boolean,
  ) {}

  addRequest(flight: Flight): void {
    const { steps } = this;
    const { number: request, waiter, arrived } = flight;
    const pending = this.addThread({ request }, flight);
    const hasReply = pending !== undefined;
    if (pending && !isReply(pending)) throw misplaced(pending);
    if (hasReply) steps.push({ action: waiter === undefined ? "handle" : "reply", request });
    if (!this.withFaults) return;
    if (waiter !== undefined) {
      if (hasReply) steps.push({ action: "lost-reply", request });
      if (!hasReply || isAboutToReadClock(flight.point, this.state)) {
        steps.push({ action: "late-request", request });
      }
      steps.push({ action: "crash", worker: waiter });
      if (!arrived) steps.push({ action: "lost-request", request });
      steps.push({ action: "error-reply", request });
      if (!arrived) steps.push({ action: "error-before-arrival", request });
      steps.push({ action: "repeated-request", request });
    }
    steps.push({ action: "receiver-crash", request });
  }

  addExpiries(): void {
    if (!this.withFaults) return;
    const { hooks } = this.machine;
    if (hooks["lease-expiry"]) {
      this.steps.push({ action: "lease-expiry" }, { action: "lease-expiry-begins" });
    }
    if (hooks["receipt-expiry"]) {
      this.steps.push({ action: "receipt-expiry" }, { action: "receipt-expiry-begins" });
    }
  }

  addWorker(worker: number): void {
    if (flightAwaitedBy(this.state, worker)) return;
    const thread = threadOf(this.machine, this.state, { worker });
    const pending = thread && this.addThread({ worker }, thread);
    if (pending?.kind === "call") this.steps.push({ action: "send", worker });
    else if (pending?.kind === "return") this.steps.push({ action: "finish", worker });
    else if (pending) throw misplaced(pending);
    const { workers, orchestrator } = this.state;
    if (workers[worker - 1] === "asked" && this.machine.betweenPasses(orchestrator) === "idle") {
      this.steps.push({ action: "start-late", worker });
    }
    if (!this.withFaults) return;
    if (thread && !pending && !isInTransaction(thread.point)) {
      this.steps.push({ action: "crash-before-commit", worker });
    }
    // A finished worker too: it may die after its last step, before anyone knows that it is done.
    this.steps.push({ action: "crash", worker });
  }

  addCaller(caller: number): void {
    const { intents } = this.machine;
    const { callers } = this.state;
    const after = intents.findIndex(({ id }) => id === intents[caller - 1]?.after);
    if (isFinished(callers[caller - 1]) || (after >= 0 && !isFinished(callers[after]))) return;
    this.addBackground({ caller });
    if (this.withFaults) this.steps.push({ action: "crash", caller });
  }

  /** A caller or a chore, which can only run transactions. */
  addBackground(actor: Actor): void {
    const pending = this.addThread(actor, threadOf(this.machine, this.state, actor) as Thread);
    if (pending?.kind === "return") this.steps.push(stepBy(actor, "finish"));
    else if (pending) throw misplaced(pending);
  }

  /** If the thread is at a transaction, adds its steps. Otherwise returns what it does next. */
  private addThread(actor: Actor, thread: Thread): Pending | undefined {
    const { machine, state, steps } = this;
    const { point } = lookAhead(thread.point, state);
    const isTransacting = point.pending.kind === "begin" || isInTransaction(point);
    if (isTransacting) {
      const side = sideOf(state, actor);
      const isFree = !isBlocked(machine, state, side, thread);
      if (isFree) {
        const whole = "request" in actor ? "handle" : "transaction";
        steps.push(stepBy(actor, whole), stepBy(actor, "statement"));
      } else if (isDeadlocked(machine, state, side, thread)) steps.push(stepBy(actor, "deadlock"));
      if (this.withFaults) steps.push(stepBy(actor, "failed-transaction"));
      if (this.withFaults && isFree) steps.push(stepBy(actor, "lost-commit-reply"));
    }
    if (point !== thread.point && isAboutToReadClock(thread.point, state)) {
      steps.push(stepBy(actor, "read-clock"));
    }
    return isTransacting ? undefined : point.pending;
  }
}
