import fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_STEPS, MAX_WORKERS, scheduleOf } from "../model/machine/schedule.ts";
import { ACTIONS_BY_FIELD, EXPIRY_ACTIONS } from "../model/machine/steps.ts";
import { MAX_LINK_LENGTH, playgroundLink, readLink, writeLink } from "./link.ts";

const id = "fig-playground";

test("a link of format 1 keeps its meaning", () => {
  const link = "#fig-playground:1:outbox-dedup:2:t1s2f1c2b1h3r4q5p6d7x18lew120";
  const schedule = scheduleOf(
    [
      { action: "transaction", worker: 1 },
      { action: "send", worker: 2 },
      { action: "finish", worker: 1 },
      { action: "crash", worker: 2 },
      { action: "crash-before-commit", worker: 1 },
      { action: "handle", request: 3 },
      { action: "reply", request: 4 },
      { action: "lost-request", request: 5 },
      { action: "lost-reply", request: 6 },
      { action: "late-request", request: 7 },
      { action: "receiver-crash", request: 18 },
      { action: "lease-expiry" },
      { action: "receipt-expiry" },
      { action: "wait", seconds: 120 },
    ],
    2,
  );
  expect(readLink(link, id)).toEqual({ protocolName: "outbox-dedup", schedule });
  expect(playgroundLink("outbox-dedup", schedule)).toBe(link);
});

test("a link of format 2 keeps the steps ahead, and is written only if there are some", () => {
  const link = "#fig-playground:2:outbox-dedup:1:t1s1h1:1";
  const linked = readLink(link, id);
  expect([linked.position, linked.schedule.steps.length]).toEqual([1, 3]);
  expect(writeLink(linked, id)).toBe(link);
  expect(writeLink({ ...linked, position: 3 }, id)).toBe("#fig-playground:1:outbox-dedup:1:t1s1h1");
});

test("any name and schedule survive a link, which a URL and Markdown leave alone", () => {
  const number = fc.integer({ min: 1, max: Number.MAX_SAFE_INTEGER });
  const step = fc.oneof(
    fc.record({ action: fc.constantFrom(...EXPIRY_ACTIONS) }),
    ...Object.entries(ACTIONS_BY_FIELD).map(([field, actions]) =>
      fc.record({ action: fc.constantFrom(...actions), [field]: number }),
    ),
  );
  const name = fc.oneof(fc.string(), fc.string({ unit: "grapheme" }));
  const workers = fc.integer({ min: 1, max: MAX_WORKERS });
  fc.assert(
    fc.property(name, fc.array(step), workers, (protocolName, steps, count) => {
      const schedule = scheduleOf(steps, count);
      const link = playgroundLink(protocolName, schedule);
      expect(link).toMatch(/^#[\w:%.~-]+$/);
      expect(readLink(new URL(link, "file:///a.html").hash, id)).toEqual({
        protocolName,
        schedule,
      });
    }),
    { seed: 7, numRuns: 300 },
  );
});

test.each(["", "#fig-playground", "#fig-playground-2:1:a:1:", "#results"])(
  "%j is not meant for this playground",
  (hash) => expect(readLink(hash, id)).toBeUndefined(),
);

test.each([
  ["", "damaged"],
  ["1:a:1", "damaged"],
  ["1:a:1:t1:more", "damaged"],
  ["1:a:1:1t", "damaged"],
  ["1:a:1:t1%20", "damaged"],
  ["1:%E0:1:t1", "name of its protocol is damaged"],
  ["3:anything", "needs a newer edition"],
  ["2:a:1:t1", "damaged"],
  ["2:a:1:t1:2", "damaged"],
  ["1:a:1:t1:0", "damaged"],
  ["1:a:9:t1", "from 1 to 8"],
  ["1:a:1:t1Y1", "step 2 has the unknown letter Y"],
  ["1:a:1:t1s", "Step 2 of the schedule: worker must be"],
  [`1:a:1:${"e".repeat(MAX_STEPS + 1)}`, `at most ${MAX_STEPS} steps`],
  ["e".repeat(MAX_LINK_LENGTH), `at most ${MAX_LINK_LENGTH} characters`],
])("bad link %# is refused with its reason", (rest, message) => {
  expect(() => readLink(`#${id}:${rest}`, id)).toThrow(message);
});
