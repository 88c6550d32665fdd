import { explore } from "lost-reply/simulator";
import { expect, test } from "vitest";
import { confirm, summaryOf } from "./counterexamples.ts";
import { overlaps } from "./overlaps.ts";

const lostReply = { faults: ["lost-reply"], workers: 1 };

test("a counterexample is confirmed on SQLite", async () => {
  const verdict = await explore("outbox-no-dedup", lostReply);
  expect(await confirm("outbox-no-dedup", verdict)).toMatchObject({
    summary: "duplicate with 1 fault",
    failures: [{ violation: "duplicate", effects: 2, store: "sqlite" }],
  });
});

test("a violation that the replay does not show is refused", async () => {
  const verdict = await explore("outbox-no-dedup", lostReply);
  const mislabelled = { ...verdict, violations: { lost: verdict.violations.duplicate } };
  await expect(confirm("outbox-no-dedup", mislabelled)).rejects.toThrow("is not lost");
});

test("the verdict of another protocol is refused", async () => {
  const verdict = await explore("outbox-dedup", lostReply);
  await expect(confirm("outbox-no-dedup", verdict)).rejects.toThrow("another protocol");
});

test("a search that stopped at a limit is refused", async () => {
  const verdict = { ...(await explore("outbox-no-dedup", lostReply)), stopped: "Too many states." };
  expect(() => summaryOf(verdict)).toThrow("Too many states.");
  await expect(confirm("outbox-no-dedup", verdict)).rejects.toThrow("Too many states.");
});

test("only a search that the tests replay on a server may overlap transactions", async () => {
  const [protocol, bounds] = overlaps.cursor;
  const listed = await confirm(protocol, await explore(protocol, bounds));
  expect(listed.summary).toBe("unresolved with no fault");
  const unlisted = await explore(protocol, { ...bounds, budget: 1 });
  await expect(confirm(protocol, unlisted)).rejects.toThrow(/sqlite/i);
});
