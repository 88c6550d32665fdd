import { expect, test } from "vitest";
import { now } from "../language/index.ts";
import { atomicReceiver, outboxSender } from "../protocols/index.ts";
import { standingOf } from "./standing.ts";
import { playOf } from "./testing/steps.ts";

test.each([
  ["outbox-dedup", "", 0, "so far", "muted"],
  ["outbox-dedup", "t1s1h1", 1, "so far", "muted"],
  ["outbox-dedup", "t1s1h1r1t1", 1, "right", "green"],
  ["outbox-no-dedup", "t1s1h1p1t1s1h2", 2, "duplicate", "vermillion"],
  ["mark-first", "t1s1q1", 0, "lost", "blue"],
  ["outbox-epoch", "et1s1h1r1t1", 0, "unresolved", "orange"],
])("%s after %j has N = %i and is %s", (name, steps, effects, word, tone) => {
  expect(standingOf(playOf(name, steps))).toMatchObject({ counts: `N = ${effects}`, word, tone });
});

test("a run that can only go round is stuck, unless the search cannot tell", () => {
  // biome-ignore lint/correctness/useYield: this handler never touches its database
  function* refuse() {
    return { status: "busy" };
  }
  const protocol = {
    name: "busy",
    sender: outboxSender,
    receiver: { tables: [], reserve: refuse },
  };
  expect(standingOf(playOf(protocol)).word).toBe("stuck");
  function* pass(job) {
    yield* now();
    return yield* outboxSender.pass(job);
  }
  const withClock = { ...protocol, sender: { ...outboxSender, pass, retryDelaySeconds: 1 } };
  expect(standingOf(playOf(withClock)).word).toBe("so far");
});

test("a property that must always hold stays violated after a later step mends it", () => {
  const nothingPending = ({ orchestrator }) => orchestrator.outbox[0]?.status !== "pending";
  const protocol = {
    name: "strict",
    sender: outboxSender,
    receiver: atomicReceiver,
    properties: { always: { nothingPending } },
  };
  const play = playOf(protocol, "t1s1h1r1t1");
  expect(standingOf(play).word).toBe("not true: “nothingPending”");
  expect(standingOf(play.at(0)).word).toBe("so far");
});
