import fc from "fast-check";
import { expect, test } from "vitest";
import { replay } from "../in-process/replay.ts";
import { run } from "../index.ts";
import { answer, applyEffect, now, transaction } from "../language/index.ts";
import { scheduleOf } from "../model/machine/schedule.ts";
import { protocolNames, resolveProtocol } from "../protocols/catalog.ts";
import { applyOnce, atomicReceiver, outboxSender, queueSender } from "../protocols/index.ts";
import { designs } from "../testing/designs/index.ts";
import { BoundaryNotReached } from "./passes.ts";

function* answerFirst(request) {
  const { status } = yield* transaction("receipt", () => applyOnce(request));
  yield* answer({ status });
  const key = `at ${yield* now()}`;
  yield* transaction("more work", () => applyEffect({ ...request, key }));
  return { status: "ignored" };
}

const slowly = (protocol) => ({
  ...protocol,
  sender: { ...protocol.sender, retryDelaySeconds: 40 },
});
const answering = {
  name: "answers",
  sender: outboxSender,
  receiver: { ...atomicReceiver, reserve: answerFirst },
};
const intents = ["a", "b"].map((id) => ({ id, tenant: "t", key: id, parameters: {} }));
const protocols = [
  ...protocolNames.map(resolveProtocol),
  ...[
    answering,
    { ...answering, sender: queueSender, intents },
    designs["receipts that live for a minute"].broken,
    designs["a key that holds the date"].broken,
  ].flatMap((protocol) => [protocol, slowly(protocol), slowly(protocol)]),
];

/** The steps that the events stand for. The machine decides whether they fit, and what they do. */
function stepsBehind(events) {
  return events.flatMap(({ kind, worker, request, caller }, index) => {
    if (kind === "transaction" && request) return { action: "handle", request };
    if (kind === "transaction" && (worker || caller))
      return { action: kind, ...(worker ? { worker } : { caller }) };
    if (kind === "finish" && events[index - 1].kind === "pass") return { action: kind, worker };
    if (kind === "send" || kind === "crash") return { action: kind, worker };
    return kind === "reply" ? { action: kind, request } : [];
  });
}

/** A live pass also starts, and draws ids, just before a crash, where the machine has no step. */
function comparable(events) {
  const ids = [];
  const shared = events.filter(({ kind }) => kind !== "boundary" && kind !== "pass");
  const text = JSON.stringify(shared.map(({ boundary, ...event }) => event));
  return JSON.parse(
    text.replace(/attempt:\d+/g, (id) => (ids.includes(id) ? ids.indexOf(id) : ids.push(id) - 1)),
  );
}

test("the live driver and the machine give one trace, wherever the sender is stopped", async () => {
  const cuts = fc.array(fc.integer({ min: 0, max: 4 }), { maxLength: 4 });
  const property = fc.asyncProperty(
    fc.noBias(fc.constantFrom(...protocols)),
    cuts,
    async (protocol, cut) => {
      const live = await run(protocol, cut, { store: "memory" }).catch((error) => {
        fc.pre(!(error instanceof BoundaryNotReached));
        throw error;
      });
      // Only a crash starts a pass after one that has finished, but a list of boundaries can too.
      fc.pre(live.trace.events.filter(({ outcome }) => outcome === "finished").length === 1);
      const replayed = await replay(protocol, scheduleOf(stepsBehind(live.trace.events)), {
        store: "memory",
      });
      expect(comparable(replayed.trace.events)).toEqual(comparable(live.trace.events));
      expect([replayed.atRest, replayed.violations]).toEqual([true, live.violations]);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 250 });
});

test("after answer, the sender has its reply before the handler works on", async () => {
  const { events } = (await run(answering, [])).trace;
  const order = events.map(({ kind, name }) => name ?? kind);
  expect(order.filter((each) => ["reply", "more work"].includes(each))).toEqual([
    "reply",
    "more work",
  ]);
});

test("N counts an effect under another intent's id too", async () => {
  const { broken } = designs["a new call id on recovery"];
  expect(await run(broken, 2)).toMatchObject({
    effects: 2,
    violations: ["duplicate", "wrong-effect"],
  });
});
