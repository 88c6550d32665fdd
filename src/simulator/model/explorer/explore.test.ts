import { expect, test } from "vitest";
import { applyEffect, call, transaction } from "../../language/index.ts";
import { replay } from "../../live/replay.ts";
import { protocolNames, resolveProtocol } from "../../protocols/catalog.ts";
import { outbox, reserve } from "../../protocols/outbox.ts";
import { MemoryMachine } from "../machine/memory-machine.ts";
import { possibleSteps } from "../machine/possible-steps.ts";
import { isFault } from "../machine/schedule.ts";
import { violationsIn } from "../violations.ts";
import { explore } from "./explore.ts";

const COLUMNS = [
  ...[
    "crash",
    "lost-request",
    "lost-reply",
    "late-request",
    "receiver-crash",
    "receipt-expiry",
  ].map((fault) => ({ faults: [fault] })),
  { faults: [], workers: 2 },
];

const MATRIX = {
  "mark-first": "L1 L1 · · L1 · ·",
  "send-first": "D1 · D1 D1 D1 · D0",
  "outbox-no-dedup": "D1 · D1 D1 D1 · D0",
  "outbox-dedup": "· · · · · · ·",
  "outbox-fresh-key": "D1 · D1 D1 D1 · D0",
  "outbox-receipt-first": "· · · · L1 · ·",
  "outbox-effect-first": "· · · D1 D1 · D0",
  "outbox-check-then-act": "· · · D1 · · D0",
  "outbox-lease": "D1 · D1 D1 D1 · ·",
  "reconcile-no-dedup": "· · · D1 · · D0",
  "reconcile-dedup": "· · · · · · ·",
  "outbox-epoch": "· · · · · U1 ·",
};

async function brief(protocol, options) {
  const { violations } = await explore(protocol, options);
  const found = Object.entries(violations).map(
    ([name, { faults }]) => name[0].toUpperCase() + faults,
  );
  return found.sort().join("") || "·";
}

test.each(protocolNames)("the matrix row of %s, under another name", async (name) => {
  const protocol = { ...resolveProtocol(name), name: "anonymous" };
  const cells = await Promise.all(COLUMNS.map((column) => brief(protocol, column)));
  expect(cells.join(" ")).toBe(MATRIX[name]);
});

test.each([
  ["outbox-dedup", { faults: ["lost-reply", "receipt-expiry"] }, "D2"],
  ["outbox-dedup", { faults: ["lost-reply", "receipt-expiry"], budget: 1 }, "·"],
  ["outbox-dedup", { faults: ["receipt-expiry"], workers: 2 }, "D1"],
  ["outbox-lease", { faults: ["lease-expiry"] }, "·"],
  ["outbox-lease", { faults: ["lease-expiry"], workers: 2 }, "D1"],
  ["outbox-lease", { faults: ["lost-request"], workers: 2 }, "·"],
  ["outbox-epoch", { workers: 2 }, "U1"],
])("%s with %j is %s", async (name, options, expected) => {
  expect(await brief(name, options)).toBe(expected);
});

test("a lease that no crash frees is stuck, in a cycle of retries", async () => {
  const protocol = resolveProtocol("outbox-lease");
  expect(
    await brief({ ...protocol, sender: { ...protocol.sender, on: {} } }, { faults: ["crash"] }),
  ).toBe("S1");
});

test.each(protocolNames)(
  "each counterexample of %s shows its violation on SQLite",
  async (name) => {
    const { violations } = await explore(name);
    expect(Object.keys(violations)).not.toEqual([]);
    for (const [violation, { faults, schedule }] of Object.entries(violations)) {
      expect(schedule.steps.filter(isFault)).toHaveLength(faults);
      expect((await replay(name, JSON.parse(JSON.stringify(schedule)))).violations).toContain(
        violation,
      );
    }
  },
);

/** Tries every schedule one by one, with no state ever merged with another. */
function reachable(name, violation, faults, steps) {
  const memory = new MemoryMachine(resolveProtocol(name));
  const from = (state, faultsLeft, stepsLeft) =>
    violationsIn(memory.machine, state).includes(violation) ||
    (stepsLeft > 0 &&
      possibleSteps(memory.machine, state).some((step) => {
        const left = faultsLeft - Number(isFault(step));
        return left >= 0 && from(memory.take(state, step).state, left, stepsLeft - 1);
      }));
  return from(memory.start(1), faults, steps);
}

test.each(protocolNames)("no schedule beats a counterexample of %s", async (name) => {
  for (const [violation, { faults, schedule }] of Object.entries(
    (await explore(name)).violations,
  )) {
    const { length } = schedule.steps;
    expect(reachable(name, violation, faults, length)).toBe(true);
    expect(reachable(name, violation, faults, length - 1)).toBe(false);
    expect(reachable(name, violation, faults - 1, length + 10)).toBe(false);
  }
});

test("a verdict states its bounds", async () => {
  const { bounds } = await explore("outbox-dedup", { faults: ["lost-reply", "crash"] });
  expect(bounds).toEqual({
    faults: ["crash", "lost-reply"],
    budget: 2,
    workers: 1,
    maxStates: 500_000,
  });
});

test.each([
  [{ maxStates: 10 }, "limit of 10 states"],
  [{ faults: ["lost-replies"] }, 'Did you mean "lost-reply"?'],
  [{ faults: "crash" }, "is a list"],
  [{ fault: ["crash"] }, 'Did you mean "faults"?'],
  [{ budget: -1 }, "at least 0"],
  [{ workers: 0 }, "from 1 to 8"],
])("explore with %j rejects", async (options, message) => {
  await expect(explore("outbox-dedup", options)).rejects.toThrow(message);
});

test("two workers can both be handed an intent that neither has recorded yet", async () => {
  function* pass({ submitted, intentId: intent }) {
    if (!submitted) return "finished";
    const row = { intent, tenant: "t", key: "k", parameters: "{}", status: "done" };
    yield* transaction("record", () => outbox.put(row));
    yield* call(reserve(row));
    return "finished";
  }
  const protocol = { ...resolveProtocol("mark-first"), sender: { tables: [outbox], pass } };
  expect(await brief(protocol, { faults: [], workers: 2 })).toBe("D0");
});

test("a verdict names the expiries that the protocol does not declare", async () => {
  expect((await explore("outbox-dedup")).undeclared).toEqual(["lease-expiry"]);
});

test("a protocol whose rows grow on every retry fails early, with what was found", async () => {
  function* misunderstood(request) {
    yield* transaction("effect", () => applyEffect(request));
    return { status: "ok" };
  }
  const protocol = {
    ...resolveProtocol("outbox-dedup"),
    receiver: { tables: [], reserve: misunderstood },
  };
  await expect(explore(protocol)).rejects.toThrow(/limit of 300 steps.*had found: duplicate/);
});
