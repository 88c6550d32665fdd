import { expect, test } from "vitest";
import { replay } from "../in-process/replay.ts";
import { explore } from "../model/explorer/explore.ts";
import { protocolNames, resolveProtocol } from "../protocols/catalog.ts";
import { Play } from "./play.ts";
import { standingOf } from "./standing.ts";
import { playOf } from "./testing/steps.ts";

test.each(protocolNames)("%s plays its counterexamples as replay runs them", async (name) => {
  const found = Object.entries((await explore(name, { workers: 1 })).violations);
  expect(found).not.toEqual([]);
  for (const [violation, { schedule }] of found) {
    const play = Play.of(resolveProtocol(name), schedule);
    const { trace, effects } = await replay(name, schedule, { store: "memory" });
    expect(play.trace).toEqual(trace);
    expect(standingOf(play)).toMatchObject({ word: violation, counts: `N = ${effects}` });
  }
});

test("going back keeps the steps ahead until the reader takes another", () => {
  const back = playOf("outbox-dedup", "t1s1h1r1").at(2);
  expect(back.trace).toEqual(playOf("outbox-dedup", "t1s1").trace);
  expect(back.take({ action: "handle", request: 1 }).nextTurn.step.action).toBe("reply");
  expect(back.take({ action: "lost-request", request: 1 }).nextTurn).toBeUndefined();
});

test("a step that does not fit is named", () => {
  expect(() => playOf("outbox-dedup", "t1h1")).toThrow(/Step 2 .* does not fit outbox-dedup/);
});

test("a new worker joins the run as it stands, and can leave until it has moved", () => {
  const joined = playOf("outbox-no-dedup", "t1s1").withWorkers(2);
  expect(joined.trace).toEqual(playOf("outbox-no-dedup", "t1s1", 2).trace);
  expect(joined.lastWorkerIsUnused).toBe(true);
  expect(joined.take({ action: "transaction", worker: 2 }).lastWorkerIsUnused).toBe(false);
});

test("the steps ahead stay when a worker joins, and up to its first step when it leaves", () => {
  const joined = playOf("outbox-dedup", "t1s1h1r1").at(1).withWorkers(2);
  expect(joined.position).toBe(1);
  expect(joined.wholeSchedule).toEqual(playOf("outbox-dedup", "t1s1h1r1", 2).schedule);

  const left = playOf("outbox-dedup", "t1s1h1t2r1", 2).at(1).withWorkers(1);
  expect(left.position).toBe(1);
  expect(left.wholeSchedule).toEqual(playOf("outbox-dedup", "t1s1h1").schedule);
});
