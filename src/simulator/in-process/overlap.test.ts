// `replay` fails wherever a server's results, waits or rows differ from the model's.
import fc from "fast-check";
import { expect, test } from "vitest";
import { explore } from "../model/explorer/explore.ts";
import { Machine } from "../model/machine/machine.ts";
import { possibleSteps } from "../model/machine/possible-steps.ts";
import { scheduleOf } from "../model/machine/schedule.ts";
import { take } from "../model/machine/transition.ts";
import { useHost } from "../testing/host.ts";
import { describeWithServer } from "../testing/postgres-server.ts";
import {
  bodyOf,
  items,
  protocolOf,
  randomTransactions,
  returnedIn,
} from "../testing/transactions.ts";
import { eventsOf } from "../trace/trace.ts";
import { Mirror } from "./mirror.ts";
import { replay } from "./replay.ts";

/** Random statements, for as long as PostgreSQL leaves nothing to chance. */
function interleave(protocol, picks) {
  const machine = new Machine(protocol);
  const steps = [];
  let state = machine.start(1);
  for (const pick of picks) {
    const possible = possibleSteps(machine, state).filter((step) => "caller" in step);
    const among = (action) => possible.filter((step) => step.action === action);
    // A server resumes a statement at once. If it resumes two, they race.
    const resumed = among("statement").filter(
      ({ caller }) => state.callers[caller - 1].uncommitted.wait,
    );
    const free = pick % 16 === 0 ? among("failed-transaction") : among("statement");
    const choices = [resumed, among("deadlock"), free].find((list) => list.length > 0);
    if (!choices) break;
    const step = choices[pick % choices.length];
    const moved = take(machine, state, step);
    if (isLeftToChance(machine, moved)) break;
    steps.push(step);
    state = moved.state;
  }
  return scheduleOf(steps);
}

function isLeftToChance(machine, { state, events }) {
  const isResumed = ({ action, caller }) =>
    action === "statement" && state.callers[caller - 1].uncommitted.wait;
  if (possibleSteps(machine, state).filter(isResumed).length > 1) return true;
  // It locks the rows of an update in the order in which they lie on disk, which an update changes.
  const isMoved = state.orchestrator.id !== 0;
  return events.some(
    ({ waits, operation }) =>
      waits && isMoved && ["update", "delete"].includes(operation.op) && !operation.where.id,
  );
}

const crossed = protocolOf(
  [
    [1, 2],
    [2, 1],
  ].map((ids) => bodyOf(ids.map((id) => ["update", { id }, { value: 30 }]))),
  { atRest: { "both commit": (rows) => returnedIn(rows).every(Boolean) } },
);
const deadlock = async () =>
  (await explore(crossed, { faults: [], workers: 1 })).violations["both commit"];

test("a deadlock fails a transaction at no cost, and replays in memory without a server", async () => {
  const { faults, schedule } = await deadlock();
  const { trace, store } = await replay(crossed, schedule);
  expect([faults, store]).toEqual([0, "memory"]);
  expect(eventsOf(trace, "transaction").flatMap(({ failure }) => failure ?? [])).toEqual([
    "deadlock",
  ]);
  await expect(replay(crossed, schedule, { store: "sqlite" })).rejects.toThrow("SQLite cannot do");
  await expect(replay(crossed, schedule, { store: "postgres" })).rejects.toThrow("--postgres-url");
});

test("a database that answers otherwise than the model fails the replay", async () => {
  const { operation } = items.get({ id: 1 }).next().value;
  const mirror = new Mirror(async () => ({ execute: async () => null }));
  await expect(
    mirror.repeat({ kind: "statement", owner: "a", operation, result: { id: 1 } }),
  ).rejects.toThrow('The model has {"id":1}, and the database null.');
});

describeWithServer("overlapping transactions", (server) => {
  test("random interleavings have the model's results, waits and rows", async () => {
    useHost({ postgresUrl: server.url, runsDir: undefined });
    const seen = { waits: 0, deadlocks: 0 };
    const picks = fc.array(fc.noBias(fc.nat(9999)), { minLength: 14, maxLength: 14 });
    const property = fc.asyncProperty(
      randomTransactions(3),
      picks,
      async (transactions, chosen) => {
        const protocol = protocolOf(transactions.map(bodyOf));
        const { trace } = await replay(protocol, interleave(protocol, chosen), {
          store: "postgres",
        });
        seen.waits += eventsOf(trace, "statement").filter(({ waits }) => waits).length;
        seen.deadlocks += eventsOf(trace, "transaction").filter(
          ({ failure }) => failure === "deadlock",
        ).length;
      },
    );
    await fc.assert(property, {
      seed: 13,
      numRuns: 60,
      endOnFailure: true,
    });
    expect(seen.waits).toBeGreaterThan(20);
    expect(seen.deadlocks).toBeGreaterThan(0);
  }, 180_000);

  test("in a deadlock of the model, both transactions wait on the server", async () => {
    useHost({ postgresUrl: server.url });
    const { trace, store } = await replay(crossed, (await deadlock()).schedule);
    const waiters = eventsOf(trace, "statement").filter(({ waits }) => waits);
    expect([store, waiters.length]).toEqual(["postgres", 2]);
  });
});
