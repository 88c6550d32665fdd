import { expect, onTestFinished, test } from "vitest";
import { startChild } from "../../src/common/processes/child.ts";
import { probe } from "../../src/probe/index.ts";
import { findings, passed } from "../../src/probe/testing/endpoints.ts";
import { describeWithServer } from "../../src/simulator/testing/postgres-server.ts";
import { install, patiently } from "./testing/install.ts";
import { keyForEachAttempt, soakRecipe } from "./testing/soak.ts";

const url = "http://127.0.0.1:{port}/reservations";
const shortWaits = [
  ["relay.ts", "'30 s'", "'2 s'"],
  ["relay.ts", ", 300)", ", 1)"],
];

async function probeReceiver(damage, only) {
  const { pool, command, reserved, databaseUrl } =
    await install(damage);
  // Storing the answer is made slow, so that repeats land between the effect and it.
  await pool.query(`CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS
      'BEGIN PERFORM pg_sleep(0.1); RETURN NULL; END';
    CREATE TRIGGER slow AFTER UPDATE OF answer ON receipts EXECUTE FUNCTION slow()`);
  return probe({
    url,
    server: command("warehouse", "{database}"),
    database: databaseUrl,
    count: reserved,
    data: '{"part":"bearing","quantity":1}',
    otherData: '{"part":"bearing","quantity":2}',
    header: ["Authorization: Bearer test-a"],
    otherHeader: ["Authorization: Bearer test-b"],
    only,
    timeout: only === "other-tenant" ? 5 : undefined,
  });
}

async function probeSender(damage, only) {
  const { command, agent, reserved } = await install(damage);
  return probe({
    url,
    server: command("warehouse"),
    count: reserved,
    client: agent,
    only,
  });
}

describeWithServer("the recipe under the probe", () => {
  test.each([
    ["receiver", probeReceiver, 13],
    ["sender", probeSender, 14],
  ])("the %s passes every trial", async (_name, run, trials) => {
    expect(passed(await run())).toBe(trials);
  });

  const store =
    "const answer = await takeFromStock(db, tenant, key, line);";
  test.each([
    [
      "db-kill",
      "duplicate",
      [
        "receiver.ts",
        store,
        `${store} await db.query("COMMIT; BEGIN");`,
      ],
    ],
    [
      "burst",
      "duplicate",
      ["common.ts", "BEGIN ISOLATION LEVEL READ COMMITTED", "SELECT 1"],
    ],
    [
      "other-data",
      "mismatch",
      ["receiver.ts", "!rows[0].same", "false"],
    ],
    [
      "other-tenant",
      "lost",
      ["route.ts", "reserve(pool, tenant,", 'reserve(pool, "all",'],
    ],
  ])(
    "a receiver without its safeguard against %s: %s",
    async (only, outcome, damage) => {
      expect(findings(await probeReceiver(damage, only))).toEqual({
        [only]: outcome,
      });
    },
  );

  test("a sender whose key changes with each attempt duplicates after a kill", async () => {
    expect(
      findings(await probeSender(keyForEachAttempt, "kill")),
    ).toEqual({ kill: "duplicate" });
  });

  test("three relays, killed at work and losing replies, reserve each line once", async () => {
    const { pool, column, command, reserveTool, startWarehouse } =
      await install(...shortWaits);
    const quantities = Array.from(
      { length: 200 },
      (_, index) => index + 1,
    );
    const lines = quantities.map((quantity) => ({
      part: "bearing",
      quantity,
    }));
    await reserveTool(pool, "big", lines);

    const warehouse = await startWarehouse(pool);
    const start = () =>
      startChild(
        `WAREHOUSE_URL=${warehouse.url} ${command("relay")}`,
        [],
        {
          shell: true,
        },
      );
    const relays = [start(), start(), start()];
    onTestFinished(() =>
      Promise.all([
        warehouse.close(),
        ...relays.map((relay) => relay.kill()),
      ]),
    );
    let requests = 0;
    warehouse.network = async (handle) => {
      const number = ++requests;
      const answer = await handle();
      // Each kill causes more requests. On a busy machine, kills without end would stop all progress.
      if (number % 20 === 0 && number <= quantities.length) {
        relays.push(start());
        await relays.shift().kill();
      }
      return number % 7 === 0 ? undefined : answer;
    };
    const pending = "SELECT key FROM outbox WHERE state = 'pending'";
    await expect.poll(() => column(pending), patiently).toEqual([]);
    warehouse.network = async () => undefined;

    // The stock runs out on the way, and each line's quantity tells whose reservation it is.
    const done =
      await column(`SELECT (request->'quantity')::int, detail FROM outbox
      WHERE state = 'done' ORDER BY 1`);
    expect(done).toEqual(
      await column(
        "SELECT quantity, 'R-' || id FROM reservations ORDER BY 1",
      ),
    );
    expect(
      await column("SELECT DISTINCT state FROM outbox ORDER BY 1"),
    ).toEqual(["done", "refused"]);
    expect(requests).toBeGreaterThan(quantities.length);
  });

  test("the soak clears the recipe, and finds the duplicates of its control", async () => {
    const settings = {
      orders: 500,
      kills: 6,
      terminations: 4,
      restarts: 1,
    };
    expect(await soakRecipe(settings, shortWaits)).toMatchObject({
      right: 500,
      lost: 0,
      duplicated: 0,
      restarts: 1,
      died: [],
    });
    // A lease of no length makes relays repeat each other, whatever the timing of the faults.
    const control = [
      keyForEachAttempt,
      ["relay.ts", "'30 s'", "'0 s'"],
    ];
    const calm = { orders: 50, kills: 0, terminations: 0, restarts: 0 };
    const { right, duplicated } = await soakRecipe(calm, control);
    expect(duplicated).toBeGreaterThan(0);
    expect(right + duplicated).toBe(50);
  });
});
