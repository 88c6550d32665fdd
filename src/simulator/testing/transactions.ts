// Bare transactions as a protocol: each is one caller's `record`, and nothing is ever sent.
import fc from "fast-check";
import { defineLog, defineTable, transaction } from "../language/index.ts";
import { violationNames } from "../language/properties.ts";
import { plainReceiver } from "../protocols/index.ts";

const initialRows = [
  { id: 1, value: 10 },
  { id: 2, value: 20 },
];
export const items = defineTable(
  "items",
  { id: "integer", value: "integer" },
  { key: ["id"], initialRows },
);
const entries = defineLog("entries", { value: "integer" });
const outcomes = defineTable("outcomes", { intent: "text", status: "text" }, { key: ["intent"] });

/** What each body returned, by its position. One that has not ended, or has failed, has nothing. */
export function returnedIn({ orchestrator }) {
  const returned = [];
  for (const { intent, status } of orchestrator.outcomes)
    returned[intent] = JSON.parse(status) ?? undefined;
  return returned;
}

export function protocolOf(bodies, properties = {}) {
  function* record({ id }) {
    let returned = null;
    try {
      returned = (yield* transaction("body", bodies[id])) ?? true;
    } catch {}
    const note = () => outcomes.put({ intent: id, status: JSON.stringify(returned) });
    // An uncaught failure here would run the body again.
    for (;;) {
      try {
        return yield* transaction("note", note);
      } catch {}
    }
  }
  // biome-ignore lint/correctness/useYield: there is nothing to relay
  function* pass() {
    return "finished";
  }
  return {
    name: "transactions",
    intents: bodies.map((_, index) => ({ id: String(index), tenant: "", key: "", parameters: {} })),
    sender: { tables: [outcomes, items, entries], record, pass },
    receiver: plainReceiver,
    properties: { without: [...violationNames], ...properties },
  };
}

const id = fc.constantFrom(1, 1, 2, 2, 3);
const value = fc.constantFrom(10, 20, 30);
const row = fc.record({ id, value });
const where = fc.oneof(
  { weight: 4, arbitrary: fc.record({ id }) },
  fc.record({ value }),
  fc.constantFrom({}, { value: { above: 10 } }, { value: { above: 5, below: 30 } }),
  row,
);
const statement = fc.oneof(
  fc.tuple(fc.constantFrom("get", "select"), where, fc.record({ lock: fc.boolean() })),
  fc.tuple(fc.constantFrom("insert", "put"), row),
  { weight: 2, arbitrary: fc.tuple(fc.constant("update"), where, fc.record({ value })) },
  fc.tuple(fc.constant("delete"), where),
  fc.constantFrom(["append", { value: 1 }], ["scan", {}]),
);

/** Two or more random transactions, as lists of [operation, ...arguments]. */
export function randomTransactions(most) {
  const one = fc.array(statement, { minLength: 2, maxLength: 3 });
  return fc.noBias(fc.array(one, { minLength: 2, maxLength: most }));
}

export function bodyOf(statements) {
  const operations = { ...items, append: entries.append, scan: entries.select };
  return function* () {
    const results = [];
    for (const [name, ...given] of statements) results.push(yield* operations[name](...given));
    return results;
  };
}
