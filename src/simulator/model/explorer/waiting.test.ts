import { describe, expect, test } from "vitest";
import { applyOnce, deliver, now, outboxSender, transaction } from "../../portable.ts";
import { counters, inOneTransaction, load } from "../../testing/designs/parts.ts";
import { explore } from "./explore.ts";
import { SearchLimitError } from "./violations.ts";

const tick = (most) =>
  transaction("tick", function* () {
    const { n } = yield* counters.get({ name: "a" }, { lock: true });
    yield* counters.update({ name: "a" }, { n: Math.min(n + 1, most) });
  });

/** Its counter starts at 1, and each wait adds 1, up to `most`. It delivers at `goal`. */
function counting(waitsFor, most, goal) {
  function* pass(job) {
    const row = yield* load(job);
    if (row?.status !== "pending") return "finished";
    const { n } = yield* transaction("look", () => counters.get({ name: "a" }));
    if (n >= goal) return yield* deliver(row);
    if (waitsFor === "the clock" && n < most && (yield* now()) >= 10 * n) yield* tick(most);
    return "try again";
  }
  const on = waitsFor === "a lease" ? { "lease-expiry": () => tick(most) } : undefined;
  const sender = { tables: [...outboxSender.tables, counters], pass, on };
  return { name: "counting", sender, ...inOneTransaction(applyOnce) };
}

describe.each(["the clock", "a lease"])("a run that waits for %s", (waitsFor) => {
  // These bounds allow three waits.
  const bounds = { faults: [], budget: 0, workers: 1 };

  test("is cleared if the waits are enough", async () => {
    expect((await explore(counting(waitsFor, 4, 4), bounds)).violations).toEqual({});
  });

  test("is stuck if one more wait would change nothing", async () => {
    const { violations, stopped } = await explore(counting(waitsFor, 4, 5), bounds);
    expect([Object.keys(violations), stopped]).toEqual([["stuck"], undefined]);
  });

  test.each([[[]], [["stuck"]]])("has no verdict if it needs more, without %j", async (without) => {
    const protocol = { ...counting(waitsFor, 5, 5), properties: { without } };
    await expect(explore(protocol, bounds)).rejects.toThrow(SearchLimitError);
    expect((await explore(protocol, { ...bounds, budget: 1 })).violations).toEqual({});
  });
});
