// A search with no short cut, against which the explorer's are checked. It stops after every
// statement, tells all workers apart, and lists its steps with none of the explorer's code.
import { Machine } from "../model/machine/machine.ts";
import { stateAfter } from "../model/machine/transition.ts";

function nextNeed(point, { clock }) {
  const results = { boundary: undefined, now: clock, "fresh-id": "any" };
  let readsClock = false;
  for (let at = point; ; at = at.next(results[at.pending.kind])) {
    if (!(at.pending.kind in results)) return { kind: at.pending.kind, readsClock };
    readsClock ||= at.pending.kind === "now";
  }
}

function threadOf(each, actor, point = each.point) {
  return {
    actor,
    point,
    uncommitted: each.uncommitted,
    waiter: each.waiter,
    arrived: each.arrived,
  };
}

function threadsOf(machine, state) {
  const workers = state.workers.map((each, index) => {
    const point = each.point ?? machine.passOf(index + 1, each === "asked", state.renames[index]);
    const isBusy = each === "finished" || state.flights.some(({ waiter }) => waiter === index + 1);
    return !isBusy && threadOf(each, { worker: index + 1 }, point);
  });
  return [
    ...workers,
    ...state.callers.map((each, index) => each.point && threadOf(each, { caller: index + 1 })),
    ...state.flights.map((each) => threadOf(each, { request: each.number })),
    ...state.chores.map((each) => threadOf(each, { chore: each.number })),
  ].filter(Boolean);
}

function isInDeadlock(thread, threads) {
  const holderFor = (waiter) =>
    threads.find(({ uncommitted }) => uncommitted?.locks[waiter?.uncommitted?.wait?.rest[0]]);
  let holder = thread;
  return threads.some(() => {
    holder = holderFor(holder);
    return holder === thread;
  });
}

/** Each step, with the fault that it costs if it costs one. */
function stepsIn(machine, state, pauses, renames) {
  const { sender, receiver } = machine.protocol;
  const threads = threadsOf(machine, state);
  const steps = [];
  const add = (actor, action, fault) => steps.push([{ action, ...actor }, fault]);
  for (const thread of threads) {
    const { actor, waiter, arrived } = thread;
    const { kind, readsClock } = nextNeed(thread.point, state);
    const isTransacting = ["begin", "statement", "commit"].includes(kind);
    if (readsClock) add(actor, "read-clock");
    if (isTransacting) {
      add(actor, "statement");
      add(actor, "failed-transaction", "failed-transaction");
      // Only when nothing is left but the commit.
      if (kind === "commit") add(actor, "lost-commit-reply", "lost-commit-reply");
      if (isInDeadlock(thread, threads)) add(actor, "deadlock");
    } else if (actor.request) add(actor, waiter ? "reply" : "handle");
    else add(actor, kind === "call" ? "send" : "finish");
    if (actor.caller) add(actor, "crash", "crash");
    if (actor.request) add(actor, "receiver-crash", "receiver-crash");
    if (!waiter) continue;
    const timeout = isTransacting ? "late-request" : "lost-reply";
    for (const fault of [timeout, "error-reply", "repeated-request"]) add(actor, fault, fault);
    if (!arrived) add(actor, "lost-request", "lost-request");
    if (!arrived) add(actor, "error-before-arrival", "error-reply");
  }
  const tables = Object.values(state.orchestrator.rows);
  const isRecorded = tables.some((rows) => rows.some((row) => row.status));
  for (const [index, each] of state.workers.entries()) {
    add({ worker: index + 1 }, "crash", "crash");
    if (renames) add({ worker: index + 1 }, "crash-and-rename", "crash");
    if (each === "asked" && isRecorded) add({ worker: index + 1 }, "start-late");
  }
  for (const fault of Object.keys({ ...sender.on, ...receiver.on })) {
    if (fault.endsWith("expiry")) add({}, `${fault}-begins`, fault);
  }
  for (const seconds of pauses) add({ seconds }, "pause", "pause");
  return steps;
}

function keyOf(state) {
  const { workers, callers, flights, chores, orchestrator, warehouse, clock, freshIds } = state;
  const brief = (each) =>
    each.point
      ? `${each.point.id} ${each.uncommitted.id} ${each.isEarly} ${each.waiter} ${each.arrived}`
      : each;
  const actors = [
    workers.map(brief),
    callers.map(brief),
    flights.map(brief).sort(),
    chores.map(brief),
  ];
  return [...actors, orchestrator.id, warehouse.id, clock, freshIds, state.renames].join("|");
}

/** Every state within the bounds, with the fewest faults that reach it. */
export function plainSearch(protocol, { faults, budget, workers }, pauses = [], renames = false) {
  const machine = new Machine(protocol);
  const reached = new Map();
  let layer = Array.from({ length: workers }, (_, index) => machine.start(index + 1));
  for (let cost = 0; cost <= budget; cost++) {
    const nextLayer = [];
    for (const state of layer) {
      const key = keyOf(state);
      if (reached.has(key)) continue;
      reached.set(key, { state, cost });
      for (const [step, fault] of stepsIn(machine, state, pauses, renames)) {
        if (fault && (cost === budget || !faults.includes(fault))) continue;
        (fault ? nextLayer : layer).push(stateAfter(machine, state, [step]));
      }
    }
    layer = nextLayer;
  }
  return [...reached.values()];
}
