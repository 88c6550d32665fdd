import fc from "fast-check";
import { expect, test } from "vitest";
import { replay } from "../in-process/replay.ts";
import { Machine } from "../model/machine/machine.ts";
import { possibleSteps } from "../model/machine/possible-steps.ts";
import { scheduleOf } from "../model/machine/schedule.ts";
import { isFault } from "../model/machine/steps.ts";
import { take } from "../model/machine/transition.ts";
import { protocolNames, resolveProtocol } from "../protocols/catalog.ts";
import { traceOf } from "../trace/trace.ts";
import { useHost } from "./host.ts";

/** Walks the machine by the given choices, and keeps the events that it emitted on plain rows. */
function walk(name, workers, choices) {
  const machine = new Machine(resolveProtocol(name));
  const [steps, events] = [[], []];
  let state = machine.start(workers);
  for (const choice of choices) {
    const possible = possibleSteps(machine, state).filter(({ action }) => action !== "statement");
    // Ordinary steps weigh more, or few walks would get as far as a reply.
    const weighted = possible.flatMap((step) => (isFault(step) ? [step] : Array(8).fill(step)));
    if (weighted.length === 0) break;
    steps.push(weighted[choice % weighted.length]);
    const moved = take(machine, state, steps.at(-1));
    events.push(...moved.events);
    state = moved.state;
  }
  return { schedule: scheduleOf(steps, workers), events };
}

export function sameTraceOnRandomSchedules(stores, server = {}) {
  test(`${stores.join(", ")} and the explorer's rows give one trace on random schedules`, async () => {
    useHost({ postgresUrl: server.url, runsDir: undefined });
    const actions = new Set();
    const choices = fc.array(fc.noBias(fc.nat(9999)), { minLength: 12, maxLength: 24 });
    const property = fc.asyncProperty(
      fc.noBias(fc.constantFrom(...protocolNames)),
      fc.integer({ min: 1, max: 3 }),
      choices,
      async (name, workers, picks) => {
        const { schedule, events } = walk(name, workers, picks);
        for (const { action } of schedule.steps) actions.add(action);
        const results = [];
        for (const store of stores) results.push(await replay(name, schedule, { store }));
        for (const { trace, rowsByStep } of results) {
          expect(trace).toEqual(traceOf(resolveProtocol(name), workers, events));
          expect(rowsByStep).toEqual(results[0].rowsByStep);
        }
      },
    );
    await fc.assert(property, { seed: 42, numRuns: 40 });
    // The twelve have no use for `finish`, `deadlock` and the steps of the clock.
    expect(actions.size).toBeGreaterThanOrEqual(16);
  });
}
