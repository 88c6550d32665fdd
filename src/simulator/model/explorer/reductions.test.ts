import fc from "fast-check";
import { expect, test } from "vitest";
import { protocolNames, resolveProtocol } from "../../protocols/catalog.ts";
import { designs } from "../../testing/designs/index.ts";
import { plainSearch } from "../../testing/plain-search.ts";
import { bodyOf, items, protocolOf, randomTransactions } from "../../testing/transactions.ts";
import { Machine } from "../machine/machine.ts";
import { isAtRest, rowsOf } from "../machine/state.ts";
import { boundsFrom } from "./bounds.ts";
import { explore, visitAll } from "./explore.ts";

/** All that a property can see: each pair of databases, at rest or not, with its fewest faults. */
function outcomesOf(visits) {
  const outcomes = new Map();
  const seen = new Set();
  for (const { state, cost } of visits) {
    const versions = `${state.orchestrator.id} ${state.warehouse.id} ${isAtRest(state)}`;
    if (seen.has(versions)) continue;
    seen.add(versions);
    const { orchestrator, warehouse } = rowsOf(state);
    // The ids of effects are mere names to these protocols.
    const unnumbered = warehouse.effects.map(({ id, ...row }) => JSON.stringify(row)).sort();
    const rows = [orchestrator, { ...warehouse, effects: unnumbered }];
    const key = JSON.stringify([isAtRest(state), rows]).replace(/R-\d+/g, "R");
    if (!outcomes.has(key)) outcomes.set(key, cost);
  }
  return Object.fromEntries(outcomes);
}

function expectSameOutcomes(protocol, options, pauses = []) {
  const bounds = boundsFrom(options);
  const machine = new Machine(protocol);
  const visiting = visitAll(machine, bounds, () => pauses);
  let next = visiting.next();
  while (!next.done) next = visiting.next();
  const plain = plainSearch(protocol, bounds, pauses, !machine.workersAreAlike);
  expect(outcomesOf(next.value.visits)).toEqual(outcomesOf(plain));
  return plain.length / next.value.visits.length;
}

test.each(protocolNames)(
  "the short cuts hide no outcome of %s",
  (name) => {
    const saving = expectSameOutcomes(resolveProtocol(name), { budget: 1 });
    expect(saving).toBeGreaterThan(1.5);
  },
  60_000,
);

test.each([
  ["a pass that reads its worker's name", "a key that names the worker", { budget: 0 }],
  [
    "a clock",
    "a clock that is read before the lock",
    { workers: 1, faults: ["pause", "repeated-request"] },
    [100],
  ],
  ["an expiry in two transactions", "an epoch that closes after its receipts go", { workers: 1 }],
  ["a catch", "a flag that is set before the commit", { workers: 1 }],
])(
  "nor of %s",
  (_, name, bounds, pauses) => {
    for (const protocol of [designs[name].broken, designs[name].repaired]) {
      expectSameOutcomes(protocol, bounds, pauses);
    }
  },
  60_000,
);

test("nor of random transactions", () => {
  const property = fc.property(randomTransactions(3), (transactions) => {
    expectSameOutcomes(protocolOf(transactions.map(bodyOf)), { faults: [], workers: 1 });
  });
  fc.assert(property, { seed: 5, numRuns: 200, endOnFailure: true });
}, 120_000);

// The second waits for the first, finds that row 1 no longer matches, and keeps its lock on it.
const keptLock = [
  () => items.update({ id: 1 }, { value: 30 }),
  function* () {
    const won = yield* items.update({ id: 1, value: 10 }, { value: 11 });
    return won || (yield* items.update({ id: 2 }, { value: 21 }));
  },
  function* () {
    yield* items.update({ id: 2 }, { value: 22 });
    yield* items.update({ id: 1 }, { value: 12 });
  },
];

test("nor a deadlock on a row that a statement has locked in vain", () => {
  expectSameOutcomes(protocolOf(keptLock), { faults: [], workers: 1 });
});

test("the ids of effects are tried in every order for a property that can see them", async () => {
  const sometimes = { "2 comes first": ({ warehouse }) => warehouse.effects[0]?.id === 2 };
  const protocol = { ...resolveProtocol("outbox-no-dedup"), properties: { sometimes } };
  expect(Object.keys((await explore(protocol, { faults: [] })).violations)).toEqual(["duplicate"]);
});

test.each(protocolNames)("earlier searches of %s change no verdict", async (name) => {
  const expiry = { faults: ["lost-reply", "receipt-expiry", "lease-expiry"], workers: 1 };
  for (const bounds of [expiry, { faults: [] }, { faults: ["late-request"], workers: 1 }, expiry]) {
    expect(await explore(name, bounds)).toEqual(await explore(resolveProtocol(name), bounds));
  }
});

// Only under another name does the search try falling ids, and the ids of effects in every order.
test.each(protocolNames)("the order of ids changes no verdict of %s", async (name) => {
  const found = async (protocol) =>
    Object.keys((await explore(protocol, { budget: 1 })).violations);
  expect(await found({ ...resolveProtocol(name), name: "copy" })).toEqual(await found(name));
});

// A change to one of these numbers is a change to the model, and needs a reason.
test.each([
  ["mark-first", {}, 184],
  ["outbox-dedup", {}, 3427],
  ["outbox-dedup", { workers: 1 }, 158],
  ["outbox-dedup", { isolation: "serializable" }, 1415],
  ["outbox-lease", { budget: 1 }, 2032],
  ["outbox-effect-first", { budget: 1 }, 3379],
])("%s with %j has %i states", async (name, options, states) => {
  expect((await explore(name, options)).states).toBe(states);
});
