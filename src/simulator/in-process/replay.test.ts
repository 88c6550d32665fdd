import { expect, test } from "vitest";
import { run } from "../index.ts";
import { scheduleOf } from "../model/machine/schedule.ts";
import { scheduleWith } from "../model/machine/schedule-with.ts";
import { protocolNames, resolveProtocol } from "../protocols/catalog.ts";
import { eventsOf } from "../trace/trace.ts";
import { replay } from "./replay.ts";

// Users keep schedules, so this text must go on meaning the same in every release.
const SAVED = `{"format":1,"workers":1,"steps":[
  {"action":"transaction","worker":1},{"action":"send","worker":1},{"action":"handle","request":1},
  {"action":"lost-reply","request":1},{"action":"transaction","worker":1},{"action":"send","worker":1},
  {"action":"handle","request":2},{"action":"reply","request":2},{"action":"transaction","worker":1}]}`;

test("a saved schedule breaks one protocol and not its repair", async () => {
  const schedule = JSON.parse(SAVED);
  expect(await replay("outbox-no-dedup", schedule)).toMatchObject({
    effects: 2,
    atRest: true,
    violations: ["duplicate"],
  });
  expect(await replay("outbox-dedup", schedule)).toMatchObject({
    effects: 1,
    atRest: true,
    violations: [],
  });
});

test.each(protocolNames)("%s has one trace under run and under replay", async (name) => {
  const request = name.startsWith("reconcile") ? 2 : 1;
  const untilReply = scheduleWith(name, [{ action: "reply", request }], {
    toRest: false,
  }).steps.slice(0, -1);
  const replayed = await replay(
    name,
    scheduleWith(name, [...untilReply, { action: "crash", worker: 1 }]),
  );
  const live = (await run(name, 2)).trace.events
    .filter((event) => event.kind !== "boundary")
    .map(({ boundary, ...event }) => event);
  expect(replayed.trace.events).toEqual(live);
});

test("a stop before the commit rolls back statements that really ran", async () => {
  const { trace, rows } = await replay(
    "outbox-dedup",
    scheduleOf([{ action: "crash-before-commit", worker: 1 }]),
  );
  const [{ committed, statements }] = eventsOf(trace, "transaction");
  expect([committed, statements.at(-1).result.status]).toEqual([false, "pending"]);
  expect(rows.orchestrator).toEqual({ outbox: [], decisions: [] });
});

test("done is never overwritten by a refusal", async () => {
  const steps = [
    { action: "transaction", worker: 2 },
    { action: "reply", request: 1 },
    { action: "transaction", worker: 1 },
    { action: "receipt-expiry" },
  ];
  const result = await replay("outbox-epoch", scheduleWith("outbox-epoch", steps, { workers: 2 }));
  expect(eventsOf(result.trace, "reply").map(({ body }) => body.status)).toEqual([
    "applied",
    "expired",
  ]);
  expect(result.status).toBe("done");
});

test.each([
  [JSON.parse(SAVED), "Step 5 of the schedule (transaction by worker 1) does not fit mark-first"],
  [
    scheduleOf([{ action: "transaction", worker: 2 }]),
    "Step 1 of the schedule (transaction by worker 2)",
  ],
  [
    scheduleOf([{ action: "receipt-expiry" }]),
    "Step 1 of the schedule (receipt-expiry) does not fit",
  ],
  [
    scheduleOf([{ action: "wait", seconds: 1 }, { action: "crsh" }]),
    'Step 2 of the schedule: There is no action "crsh". Did you mean "crash"?',
  ],
  [scheduleOf([{ action: "send" }]), "Step 1 of the schedule: worker must be"],
  [scheduleOf(Array(2001).fill({})), "at most 2000 steps"],
  [{ format: 2 }, "needs a newer Lost Reply"],
  [[], "A schedule is {"],
])("a bad schedule is refused (%#)", async (schedule, message) => {
  await expect(replay("mark-first", schedule, { store: "memory" })).rejects.toThrow(message);
});

test("scheduleWith refuses a step that never becomes possible", () => {
  const steps = [{ action: "lost-reply", request: 2 }];
  expect(() => scheduleWith("outbox-dedup", steps)).toThrow("never allows lost-reply of request 2");
});

test("scheduleWith lets another worker go on while the first can only wait", async () => {
  const schedule = scheduleWith("outbox-lease", [{ action: "transaction", worker: 2 }], {
    workers: 2,
  });
  expect(await replay("outbox-lease", schedule)).toMatchObject({ effects: 1, atRest: true });
});

test("a property that must always hold stays violated after a later step mends it", async () => {
  const nothingPending = ({ orchestrator }) => orchestrator.outbox[0]?.status !== "pending";
  const protocol = {
    ...resolveProtocol("outbox-dedup"),
    properties: { always: { nothingPending } },
  };
  const schedule = scheduleWith(protocol, []);
  for (const { rows, violations } of [await replay(protocol, schedule), await run(protocol, 2)]) {
    expect(nothingPending(rows)).toBe(true);
    expect(violations).toEqual(["nothingPending"]);
  }
});
