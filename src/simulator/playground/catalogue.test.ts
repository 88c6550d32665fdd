import { expect, test } from "vitest";
import { defaultIntent } from "../language/messages.ts";
import { protocolNames, resolveProtocol } from "../protocols/catalog.ts";
import { plainReceiver } from "../protocols/index.ts";
import { Catalogue } from "./catalogue.ts";
import { findFailure } from "./find-failure.ts";
import { standingOf } from "./standing.ts";
import { playOf } from "./testing/steps.ts";

const catalogue = new Catalogue(protocolNames.map(resolveProtocol));
const dedup = catalogue.get("outbox-dedup");

test("a pair that is on the list keeps its name", () => {
  expect(catalogue.exchange(dedup, "receiver", "mark-first").name).toBe("outbox-no-dedup");
});

test("any other pair has a name by which it is found again", () => {
  const { name } = catalogue.exchange(dedup, "sender", "outbox-lease");
  expect(catalogue.get(name)).toEqual({
    name: "outbox-lease+outbox-dedup",
    sender: catalogue.get("outbox-lease").sender,
    receiver: dedup.receiver,
  });
  expect(() => catalogue.get("outbox-lease+nothing")).toThrow("There is no protocol");
});

test("a half is offered only if the receiver has the handlers that the sender needs", () => {
  const asking = catalogue.get("reconcile-dedup");
  expect(catalogue.alternatives(asking, "receiver")).not.toContain("mark-first");
  expect(catalogue.alternatives(dedup, "receiver")).toEqual(catalogue.namesOf("receiver"));
  const plain = catalogue.get("outbox-no-dedup");
  expect(catalogue.alternatives(plain, "sender")).not.toContain("reconcile-no-dedup");
});

const noReceipt = ({ warehouse }) => !warehouse.receipts?.length;
const strict = { ...dedup, name: "strict", properties: { always: { noReceipt } } };
const withStrict = new Catalogue([...protocolNames.map(resolveProtocol), strict]);
const search = (name) =>
  findFailure(
    withStrict.get(name),
    { budget: 0, workers: 1 },
    { signal: new AbortController().signal, onProgress() {} },
  );

test("senders with equal intents are one sender, so their listed pairs are found", () => {
  const named = (name, receiver) => ({ ...dedup, name, receiver, intent: { ...defaultIntent } });
  const [a, b] = [named("a", dedup.receiver), named("b", plainReceiver)];
  expect(new Catalogue([a, b]).exchange(a, "receiver", "b")).toBe(b);
});

test("a pair keeps the sender's properties if their tables are there", async () => {
  expect((await search("strict+outbox-effect-first")).summary).toMatch(
    /can fail\. Found: not true: “noReceipt”\.$/,
  );
});

test.each(["strict+mark-first", "outbox-dedup+strict"])(
  "%s is not cleared, because it has lost a property",
  async (name) => {
    expect((await search(name)).summary).toMatch(/only partly checked.*Not checked.*noReceipt/);
    expect(standingOf(playOf(withStrict.get(name), "t1s1h1r1t1"))).toMatchObject({
      word: "partly checked",
      meaning: expect.stringContaining("noReceipt"),
    });
  },
);
