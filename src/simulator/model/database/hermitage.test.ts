// The anomalies of Hermitage (github.com/ept/hermitage), as outcomes for the explorer to look for.
import { expect, test } from "vitest";
import { replay } from "../../in-process/replay.ts";
import { useHost } from "../../testing/host.ts";
import { describeWithServer } from "../../testing/postgres-server.ts";
import { items, protocolOf, returnedIn } from "../../testing/transactions.ts";
import { explore } from "../explorer/explore.ts";

const set = (id, value) => () => items.update({ id }, { value });
const add = (id, value) => () => items.insert({ id, value });
const count = (where) =>
  function* () {
    return (yield* items.select(where)).length;
  };
const read = (id) =>
  function* () {
    return (yield* items.get({ id })).value;
  };
const inTurn = (...parts) =>
  function* () {
    const results = [];
    for (const part of parts) results.push(yield* part());
    return results;
  };
function* increment() {
  yield* set(1, (yield* read(1)()) + 1)();
}
const large = { value: { above: 25 } };

// Each has its transactions, and the anomaly in terms of their results and the committed values.
const PREVENTED = {
  G0: [
    [inTurn(set(1, 11), set(2, 21)), inTurn(set(1, 12), set(2, 22))],
    (_, [one, two]) => two - one !== 10,
  ],
  G1a: [[inTurn(set(1, 101)), inTurn(read(1))], ([, b], [one]) => b?.[0] === 101 && one !== 101],
  G1b: [[inTurn(set(1, 101), set(1, 11)), inTurn(read(1))], ([, b]) => b?.[0] === 101],
  G1c: [
    [inTurn(set(1, 11), read(2)), inTurn(set(2, 22), read(1))],
    ([a, b]) => a?.[1] === 22 && b?.[1] === 11,
  ],
  OTV: [
    [inTurn(set(1, 11), set(2, 19)), inTurn(set(1, 12), set(2, 18)), inTurn(read(1), read(2))],
    ([, , c]) => c !== undefined && c[0] !== 10 && c[1] === 20,
  ],
};
const ALLOWED = {
  PMP: [[inTurn(count(large), count(large)), add(3, 30)], ([a]) => a?.join() === "0,1"],
  "PMP, for a write": [
    [inTurn(set(1, 20), set(2, 30)), inTurn(() => items.delete({ value: 20 }))],
    ([, b]) => b?.[0] === 0,
  ],
  P4: [[increment, increment], ([a, b], [one]) => Boolean(a && b) && one === 11],
  "G-single": [
    [inTurn(read(1), read(2)), inTurn(set(1, 12), set(2, 18))],
    ([a]) => a?.join() === "10,18",
  ],
  "G2-item": [
    [inTurn(read(2), set(1, 11)), inTurn(read(1), set(2, 21))],
    ([a, b]) => a?.[0] === 20 && b?.[0] === 10,
  ],
  G2: [
    [inTurn(count(large), add(3, 30)), inTurn(count(large), add(4, 42))],
    ([a, b]) => a?.[0] === 0 && b?.[0] === 0,
  ],
};

function protocolFor([bodies, isAnomaly]) {
  const values = ({ orchestrator }) => orchestrator.items.map(({ value }) => value);
  return protocolOf(bodies, {
    always: { anomaly: (rows) => !isAnomaly(returnedIn(rows), values(rows)) },
    sometimes: { "all commit": (rows) => bodies.every((_, index) => returnedIn(rows)[index]) },
  });
}

const bounds = { faults: ["failed-transaction"], budget: 1, workers: 1 };
const found = async (anomaly, options) =>
  (await explore(protocolFor(anomaly), { ...bounds, ...options })).violations;

test.each(Object.keys(PREVENTED))("READ COMMITTED prevents %s", async (name) => {
  expect(await found(PREVENTED[name])).toEqual({});
});

test.each(Object.keys(ALLOWED))(
  "READ COMMITTED allows %s, and serializable does not",
  async (name) => {
    expect(await found(ALLOWED[name])).toMatchObject({ anomaly: { faults: 0 } });
    expect(await found(ALLOWED[name], { isolation: "serializable" })).toEqual({});
  },
);

describeWithServer("the anomalies that the explorer finds", (server) => {
  test.each(Object.keys(ALLOWED))("%s happens on a server", async (name) => {
    useHost({ postgresUrl: server.url });
    const { schedule } = (await found(ALLOWED[name])).anomaly;
    const { store, violations } = await replay(protocolFor(ALLOWED[name]), schedule);
    expect([store, violations]).toEqual(["postgres", ["anomaly"]]);
  });
});
