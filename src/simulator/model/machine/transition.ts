// The transition function: from a state and a step to the next state. The explorer, `replay` and
// the playground all use it, so a schedule means the same in each.
import { UsageError } from "../../../common/errors.ts";
import { carryOnCaller, crashCaller } from "./caller-moves.ts";
import { carryOnChore, expire } from "./chore-moves.ts";
import type { Machine } from "./machine.ts";
import { Move } from "./move.ts";
import { MoveRecord } from "./move-record.ts";
import { isUnlisted, possibleSteps } from "./possible-steps.ts";
import { abandon, arrive, carryOnHandler, isReply, NETWORK_MOVES } from "./request-moves.ts";
import { flightAwaitedBy, flightNumbered, type State, type Thread } from "./state.ts";
import { type Actor, type ActorStep, describeStep, hasActor, type Step } from "./steps.ts";
import { threadOf } from "./threads.ts";
import { fail, runAndRollBack, runStatement, runTransaction } from "./transaction-moves.ts";
import { carryOnPass, crashWorker, enterPass, send, startLate } from "./worker-moves.ts";

export interface Moved extends Pick<MoveRecord, "events" | "calls"> {
  readonly state: State;
}

/** Takes a step that `possibleSteps` listed, and tells what happened. */
export function take(machine: Machine, state: State, step: Step): Moved {
  const record = new MoveRecord(machine.protocol, state.chores);
  const move = new Move(machine, state, record);
  apply(move, step);
  return { state: move.state, events: record.events, calls: record.calls };
}

/** The same for a search, which wants only the state at the end. */
export function stateAfter(machine: Machine, state: State, steps: readonly Step[]): State {
  const move = new Move(machine, state);
  for (const step of steps) apply(move, step);
  return move.state;
}

export function fits(machine: Machine, state: State, step: Step): boolean {
  return (
    isUnlisted(machine, state, step) ||
    possibleSteps(machine, state).map(describeStep).includes(describeStep(step))
  );
}

export function checkFit(machine: Machine, state: State, step: Step, position: number): void {
  if (fits(machine, state, step)) return;
  const possible = possibleSteps(machine, state).map(describeStep);
  throw new UsageError(
    `Step ${position} of the schedule (${describeStep(step)}) does not fit ` +
      `${machine.protocol.name}. Possible there: ${possible.join(", ") || "nothing"}.`,
  );
}

function apply(move: Move, step: Step): void {
  if (hasActor(step)) moveActor(move, step);
  else if (step.action === "falling-ids") move.letIdsFall();
  else if (!("seconds" in step)) expire(move, step);
  else move.wait(step.seconds, step.action === "pause" ? { paused: true } : undefined);
}

function moveActor(move: Move, step: ActorStep): void {
  switch (step.action) {
    case "transaction":
    case "handle":
    case "finish": {
      const thread = move.advance(enter(move, step));
      const isOver = isReply(thread.point.pending);
      carryOn(move, step, isOver ? thread : runTransaction(move, step, thread));
      break;
    }
    case "statement":
      carryOn(move, step, runStatement(move, step, move.advance(enter(move, step))), 0);
      break;
    case "read-clock": {
      const thread = move.advance(enter(move, step), 1);
      move.record?.readClock(step, move.state.clock);
      carryOn(move, step, thread, 0);
      break;
    }
    case "failed-transaction":
    case "deadlock":
      carryOn(move, step, fail(move, step, move.advance(enter(move, step)), step.action));
      break;
    case "lost-commit-reply":
      carryOn(move, step, runTransaction(move, step, move.advance(enter(move, step)), true));
      break;
    case "start-late":
      startLate(move, step.worker);
      break;
    case "send":
      send(move, step.worker);
      break;
    case "crash-before-commit":
      runAndRollBack(move, step, move.advance(enter(move, step)));
      crashWorker(move, step.worker);
      break;
    case "crash":
    case "crash-and-rename":
      crash(move, step);
      break;
    default: {
      const flight = flightNumbered(move.state, step.request);
      NETWORK_MOVES[step.action](move, flight, flight.waiter as number);
    }
  }
}

function crash(move: Move, actor: ActorStep): void {
  if ("caller" in actor) crashCaller(move, actor.caller);
  if (!("worker" in actor)) return;
  const awaited = flightAwaitedBy(move.state, actor.worker);
  if (awaited) abandon(move, awaited, actor.worker);
  crashWorker(move, actor.worker, actor.action === "crash-and-rename");
}

function enter(move: Move, actor: Actor): Thread {
  if ("worker" in actor) return enterPass(move, actor.worker);
  if ("request" in actor) return arrive(move, flightNumbered(move.state, actor.request));
  return threadOf(move.machine, move.state, actor) as Thread;
}

/**
 * Stores the thread in the state, or ends it if it has no step left. `reads` limits how many
 * readings of the clock it may pass on the way to its end.
 */
function carryOn(move: Move, actor: Actor, thread: Thread, reads?: number): void {
  if ("worker" in actor) carryOnPass(move, actor.worker, thread, reads);
  else if ("request" in actor) carryOnHandler(move, actor.request, thread, reads);
  else if ("caller" in actor) carryOnCaller(move, actor.caller, thread, reads);
  else carryOnChore(move, actor.chore, thread, reads);
}
