import { expect, test } from "vitest";
import { now } from "../language/index.ts";
import { outboxSender, plainReceiver, queueSender } from "../protocols/index.ts";
import { choicesIn } from "./choices.ts";
import { playOf } from "./testing/steps.ts";

const labels = (play) => choicesIn(play).map(({ kind, label }) => `${kind}: ${label}`);

test("buttons name the transaction and the request", () => {
  expect(labels(playOf("outbox-dedup", "t1s1"))).toEqual([
    "step: Warehouse: run “receipt and effect” for request 1",
    "part: Warehouse: one statement of “receipt and effect” for request 1",
    "fault: Fail “receipt and effect” for request 1",
    "fault: Commit “receipt and effect” for request 1, and lose the database’s reply",
    "fault: Delay request 1 past the timeout",
    "fault: Crash the sender",
    "fault: Lose request 1",
    "fault: Answer request 1 with a gateway error",
    "fault: Drop request 1 with a gateway error",
    "fault: Repeat request 1 in the network",
    "fault: Kill the handler of request 1",
    "fault: Expire receipts: “delete receipts”",
    "fault: Begin to expire receipts, step by step",
  ]);
});

test("buttons tell workers and late requests apart", () => {
  expect(labels(playOf("outbox-no-dedup", "t1s1d1t1", 2))).toEqual(
    expect.arrayContaining([
      "step: Warehouse: run “effect” for late request 1",
      "fault: Kill the handler of late request 1",
      "step: Worker 1: send request 2 (reserve)",
      "fault: Crash worker 1",
      "step: Worker 2: run “load or record intent”",
      "fault: Crash worker 2 before “load or record intent” commits",
    ]),
  );
});

test("time can pass from the start if the handler will read the clock", () => {
  function* reserve(request) {
    yield* now();
    return yield* plainReceiver.reserve(request);
  }
  const timed = { name: "timed", sender: outboxSender, receiver: { tables: [], reserve } };
  expect(labels(playOf(timed))).toContain("time: Let 30 s pass");
  expect(labels(playOf(timed))).toContain("fault: Pause everything for 365 days");
  expect(labels(playOf("outbox-no-dedup"))).not.toContain("time: Let 30 s pass");
});

test("buttons tell intents apart, and an open transaction from a new one", () => {
  const intents = ["a", "b"].map((id) => ({ id, tenant: "t", key: id, parameters: {} }));
  const queue = { name: "queue", intents, sender: queueSender, receiver: plainReceiver };
  expect(labels(playOf(queue, "tC2t1mC1")).filter((label) => label.startsWith("step"))).toEqual([
    "step: Caller of a: finish “record intent”",
    "step: Sender: send request 1 (reserve for b)",
  ]);
});
