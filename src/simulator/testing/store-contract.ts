// What every store must do, the receiver's contract included.
import { expect, test } from "vitest";
import { readRows, withStore } from "../driver/store.ts";
import { submit } from "../in-process/submit.ts";
import { withCase } from "../in-process/with-case.ts";
import { run } from "../index.ts";
import { defineLog, defineTable } from "../language/index.ts";
import { resolveProtocol } from "../protocols/catalog.ts";
import { useHost } from "./host.ts";

const things = defineTable(
  "things",
  { group: "text", order: "integer", note: "text?" },
  { key: ["group", "order"], initialRows: [{ group: "seed", order: 1, note: null }] },
);
const log = defineLog("log", { intent: "text", status: "text" });
const seed = things.initialRows[0];
const protocol = {
  ...resolveProtocol("outbox-dedup"),
  sender: { tables: [things, log], pass() {} },
};

const operationOf = (statements) => statements.next().value.operation;

function perform(store, ...statements) {
  return store.transaction(async (execute) => {
    const results = [];
    for (const each of statements) results.push(await execute(operationOf(each)));
    return results;
  });
}

export const FIFTEEN = {
  "mark-first": [1, 0, 1, 1, 1],
  "outbox-no-dedup": [1, 1, 2, 2, 1],
  "outbox-dedup": [1, 1, 1, 1, 1],
};

export async function fifteenCases(options) {
  const table = {};
  for (const name of Object.keys(FIFTEEN)) {
    table[name] = [];
    for (const cut of [0, 1, 2, 3, 4]) table[name].push((await run(name, cut, options)).effects);
  }
  return table;
}

export function storeContract(storeName, server = {}) {
  const withDatabase = (use) => {
    useHost({ postgresUrl: server.url });
    return withCase(protocol, "contract", storeName, (setup) => use(setup.databases.orchestrator));
  };
  const withOne = (use) => withDatabase((database) => withStore(database, use));
  const row = { group: "a", order: 1, note: "first" };

  test("insert keeps the first row with a key, and put replaces it", () =>
    withOne(async (store) => {
      const get = () => things.get({ group: "a" });
      const results = await perform(
        store,
        get(),
        things.insert(row),
        things.insert({ ...row, note: "second" }),
        get(),
        things.put({ ...row, note: null }),
        get(),
      );
      expect(results).toEqual([null, true, false, row, 1, { ...row, note: null }]);
    }));

  test("update and delete touch only matching rows, and count them", () =>
    withOne(async (store) => {
      await perform(store, ...[1, 2, 3].map((order) => things.insert({ ...row, order })));
      const results = await perform(
        store,
        things.update({ group: "a", order: { below: 3 } }, { note: null }),
        things.update({ group: "nobody" }, { note: "x" }),
        things.delete({ group: "a", note: null }),
        things.select({}),
      );
      expect(results).toEqual([2, 0, 2, [{ ...row, order: 3 }, seed]]);
    }));

  test("rows come back in key order, with their text and numbers whole", () =>
    withOne(async (store) => {
      const note = `'); DROP TABLE things; -- $1 ? \\ é 😀\n`;
      const sorted = [
        { group: "B", order: 9, note },
        { group: "B", order: 10, note },
        { group: "a", order: Number.MAX_SAFE_INTEGER, note: "" },
      ];
      await perform(store, ...sorted.toReversed().map((each) => things.insert(each)));
      expect((await readRows(store, [things])).things).toEqual([...sorted, seed]);
    }));

  test("a log takes the same row twice, and numbers both", () =>
    withOne(async (store) => {
      const entry = { intent: "i", status: "s" };
      const results = await perform(store, log.append(entry), log.append(entry), log.select({}));
      expect(results).toEqual([
        1,
        2,
        [
          { id: 1, ...entry },
          { id: 2, ...entry },
        ],
      ]);
    }));

  test("a new connection sees a commit, and nothing of a transaction that stopped", () =>
    withDatabase(async (database) => {
      await withStore(database, async (store) => {
        await perform(store, things.insert(row));
        const stopped = store.transaction(async (execute) => {
          await execute(operationOf(things.delete({})));
          throw new Error("stop");
        });
        await expect(stopped).rejects.toThrow("stop");
      });
      const rows = await withStore(database, (store) => readRows(store, [things]));
      expect(rows.things).toEqual([row, seed]);
    }));

  test("transactions started together on one connection do not mix", () =>
    withOne(async (store) => {
      const attempt = () => perform(store, things.get({ group: "a" }), things.insert(row));
      expect(await Promise.all([attempt(), attempt()])).toEqual([
        [null, true],
        [row, false],
      ]);
    }));

  test.each([
    [
      "the same parameters in another order",
      { parameters: { quantity: 1, part: "bearing" } },
      { status: "deduplicated", result: "R-1" },
      "done",
      1,
    ],
    [
      "another quantity",
      { parameters: { part: "bearing", quantity: 2 } },
      { status: "mismatch" },
      "rejected",
      1,
    ],
    ["another tenant", { tenant: "tenantB" }, { status: "applied", result: "R-2" }, "done", 2],
    ["another key", { key: "tenantA:reserve43" }, { status: "applied", result: "R-2" }, "done", 2],
  ])("a second request with %s", async (_name, change, reply, status, total) => {
    useHost({ postgresUrl: server.url });
    const { submissions, totalEffects } = await submit("outbox-dedup", [{}, change], {
      store: storeName,
    });
    expect(submissions[0].reply).toEqual({ status: "applied", result: "R-1" });
    expect([submissions[1].reply, submissions[1].status, totalEffects]).toEqual([
      reply,
      status,
      total,
    ]);
  });

  test("the fifteen cases", async () => {
    useHost({ postgresUrl: server.url });
    expect(await fifteenCases({ store: storeName })).toEqual(FIFTEEN);
  });
}
