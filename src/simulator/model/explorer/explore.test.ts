import { expect, test } from "vitest";
import { replay } from "../../in-process/replay.ts";
import { applyEffect, call, effects, transaction } from "../../language/index.ts";
import { violationsIn } from "../../language/properties.ts";
import { protocolNames, resolveProtocol } from "../../protocols/catalog.ts";
import { outbox, reserve } from "../../protocols/outbox.ts";
import { Machine } from "../machine/machine.ts";
import { possibleSteps } from "../machine/possible-steps.ts";
import { isAtRest, rowsOf } from "../machine/state.ts";
import { isFault } from "../machine/steps.ts";
import { stateAfter } from "../machine/transition.ts";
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
  "outbox-effect-first": "D1 · · D1 D1 · D0",
  "outbox-check-then-act": "D1 · · D1 · · D0",
  "outbox-lease": "D1 · D1 D1 D1 · ·",
  "reconcile-no-dedup": "D1 · · D1 · · D0",
  "reconcile-dedup": "· · · · · · ·",
  "outbox-epoch": "· · · · · U1 ·",
};

async function brief(protocol, options) {
  const { violations } = await explore(protocol, { workers: 1, ...options });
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

test("a key that a dead handler leaves in progress is stuck, in a cycle of retries", async () => {
  const protocol = resolveProtocol("outbox-receipt-first");
  function* reserve(request) {
    const reply = yield* protocol.receiver.reserve(request);
    return reply.result ? reply : { status: "in progress" };
  }
  const receiver = { ...protocol.receiver, reserve };
  expect(await brief({ ...protocol, receiver }, { faults: ["receiver-crash"] })).toBe("S1");
});

test.each(protocolNames)(
  "each counterexample of %s shows its violation on SQLite",
  async (name) => {
    const { violations } = await explore(name, { workers: 1 });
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
  const machine = new Machine(resolveProtocol(name));
  const from = (state, faultsLeft, stepsLeft) =>
    violationsIn(machine.protocol, rowsOf(state), isAtRest(state)).includes(violation) ||
    (stepsLeft > 0 &&
      possibleSteps(machine, state, faultsLeft > 0).some(
        (step) =>
          !["statement", "lost-commit-reply"].includes(step.action) &&
          from(
            stateAfter(machine, state, [step]),
            faultsLeft - Number(isFault(step)),
            stepsLeft - 1,
          ),
      ));
  return from(machine.start(1), faults, steps);
}

test.each(protocolNames)("no schedule beats a counterexample of %s", async (name) => {
  for (const [violation, { faults, schedule }] of Object.entries(
    (await explore(name, { workers: 1 })).violations,
  )) {
    const { length } = schedule.steps;
    expect(reachable(name, violation, faults, length)).toBe(true);
    expect(reachable(name, violation, faults, length - 1)).toBe(false);
    expect(reachable(name, violation, faults - 1, length + 4)).toBe(false);
  }
});

test("a verdict states its bounds, what it checked and what it assumed", async () => {
  expect(await explore("outbox-dedup", { faults: ["lease-expiry", "crash"] })).toMatchObject({
    bounds: {
      faults: ["crash", "lease-expiry"],
      budget: 2,
      workers: 2,
      isolation: "read-committed",
    },
    checked: ["duplicate", "lost", "unresolved", "stuck", "wrong-effect"],
    assumptions: [
      expect.stringContaining("READ COMMITTED"),
      expect.stringContaining("asks again"),
      expect.stringContaining("does not declare them: lease-expiry"),
      expect.stringContaining("never reads the clock"),
    ],
  });
});

test("the verdict on a plain object says what only loadProtocol can check", async () => {
  const { assumptions } = await explore({ ...resolveProtocol("outbox-dedup") }, { budget: 0 });
  expect(assumptions.join()).toMatch(/survive a crash.*yield\*.*loadProtocol/);
});

test("a protocol's own properties are found under their names", async () => {
  const isDone = ({ orchestrator }) => orchestrator.outbox[0]?.status === "done";
  const properties = {
    without: ["duplicate"],
    always: { "never done": (rows) => !isDone(rows), "no part is unreserved": () => true },
    atRest: {
      "ends done": isDone,
      "ends with one part": (rows) => rows.warehouse.effects.length === 1,
    },
    sometimes: {
      "is done": isDone,
      "has nine parts": (rows) => rows.warehouse.effects.length === 9,
    },
  };
  const protocol = { ...resolveProtocol("outbox-no-dedup"), properties };
  const { violations, checked } = await explore(protocol, { faults: [] });
  expect(Object.keys(violations)).toEqual(["never done", "ends with one part", "has nine parts"]);
  expect(violations["has nine parts"].unreached).toBe(true);
  expect(checked).not.toContain("duplicate");
});

test("a run that is stuck with no fault shows its circle", async () => {
  const receiver = {
    tables: [],
    reserve: () =>
      transaction("busy", function* () {
        yield* effects.get({});
        return { status: "busy" };
      }),
  };
  const { violations } = await explore(
    { ...resolveProtocol("outbox-dedup"), receiver },
    { faults: [] },
  );
  expect(violations.stuck.schedule.steps.map(({ action }) => action)).toContain("reply");
});

test.each([
  [{ maxStates: 10 }, "limit of 10 states"],
  [{ faults: ["lost-replies"] }, 'Did you mean "lost-reply"?'],
  [{ faults: "crash" }, "is a list"],
  [{ fault: ["crash"] }, 'Did you mean "faults"?'],
  [{ isolation: "serialisable" }, 'Did you mean "serializable"?'],
  [{ budget: -1 }, "at least 0"],
  [{ workers: 0 }, "from 1 to 8"],
])("explore with %j rejects", async (options, message) => {
  await expect(explore("outbox-dedup", options)).rejects.toThrow(message);
});

test("two workers can both be handed an intent that neither has recorded yet", async () => {
  function* pass({ submitted, intentId: intent }) {
    if (!submitted) return "finished";
    const parameters = JSON.stringify(submitted.parameters);
    const row = { intent, tenant: submitted.tenant, key: "k", parameters, status: "done" };
    yield* transaction("record", () => outbox.put(row));
    yield* call(reserve(row));
    return "finished";
  }
  const protocol = { ...resolveProtocol("mark-first"), sender: { tables: [outbox], pass } };
  expect(await brief(protocol, { faults: [], workers: 2 })).toBe("D0");
});

test("a verdict names the expiries that the protocol does not declare", async () => {
  expect((await explore("outbox-dedup", { budget: 0 })).undeclared).toEqual(["lease-expiry"]);
});

test("a protocol whose rows grow on every retry stops early, with what was found", async () => {
  function* misunderstood(request) {
    yield* transaction("effect", () => applyEffect(request));
    return { status: "ok" };
  }
  const protocol = {
    ...resolveProtocol("outbox-dedup"),
    receiver: { tables: [], reserve: misunderstood },
  };
  expect(await explore(protocol, { workers: 1 })).toMatchObject({
    stopped: expect.stringContaining("limit of 300 steps"),
    violations: { duplicate: { faults: 0 } },
  });
});
