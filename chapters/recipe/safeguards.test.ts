// Each safeguard gets a story. It must end well as the recipe stands, and badly without the safeguard.
import { expect, onTestFinished, test, vi } from "vitest";
import { describeWithServer } from "../../src/simulator/testing/postgres-server.ts";
import {
  answers,
  losesReplies,
  perfect,
} from "../support/recipe-warehouse.ts";
import { install } from "./testing/install.ts";

const bearing = { part: "bearing", quantity: 1 };
const seal = { part: "seal", quantity: 1 };

async function shop(server, damage) {
  const recipe = await install(server, damage);
  const { pool, column } = recipe;
  const warehouse = await recipe.startWarehouse(pool);
  onTestFinished(warehouse.close);
  const logged = vi
    .spyOn(console, "error")
    .mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const send = recipe.sendTo(warehouse.url, "test-a");
  return {
    ...recipe,
    send,
    order: (...lines) => recipe.reserveTool(pool, "order 1/é", lines),
    states: () => column("SELECT state FROM outbox ORDER BY key"),
    async attempt(network = perfect) {
      warehouse.network = network;
      await pool.query("UPDATE outbox SET due_at = now()");
      await recipe.relayOne(pool, send);
    },
  };
}

const safeguards = {
  "each action has a key of its own": {
    damage: ["order.ts", "index + 1", "1"],
    async story({ order, attempt, reserved }) {
      await order(bearing, bearing);
      await attempt();
      await attempt();
      return reserved();
    },
    endings: [2, 0],
  },
  "the order and its outbox rows commit together": {
    damage: [
      "transaction.ts",
      "BEGIN ISOLATION LEVEL READ COMMITTED",
      "SELECT 1",
    ],
    async story({ pool, order, states }) {
      await pool.query(
        "ALTER TABLE outbox ADD CONSTRAINT fails CHECK (false)",
      );
      expect((await order(bearing)).note).toContain(
        "Repeat this same call",
      );
      await pool.query("ALTER TABLE outbox DROP CONSTRAINT fails");
      await order(bearing);
      return states();
    },
    endings: [["pending"], []],
  },
  "an order's id cannot be reused for other lines": {
    damage: ["order.ts", "AND lines = $2", "AND $2::text <> ''"],
    async story({ order }) {
      await Promise.all([
        order(bearing),
        order(bearing),
        order(bearing),
      ]);
      const { note, lines } = await order(seal);
      expect(lines.map(({ request }) => request)).toEqual([bearing]);
      return note.includes("Nothing was changed");
    },
    endings: [true, false],
  },
  "a refusal is stored, so a late copy cannot succeed": {
    damage: [
      "receiver.ts",
      "if (rows[0].answer)",
      "if (rows[0].answer?.status === 201)",
    ],
    async story({
      pool,
      column,
      order,
      attempt,
      send,
      states,
      reserved,
    }) {
      await order(seal);
      await attempt();
      await pool.query("UPDATE stock SET available = 5");
      await send(...(await column("SELECT key, request FROM outbox")));
      return [...(await states()), await reserved()];
    },
    endings: [
      ["refused", 0],
      ["refused", 1],
    ],
  },
  "a 401 after a lost reply is no refusal": {
    damage: [
      "send.ts",
      'status === 422 && body.outcome === "refused"',
      "status >= 400",
    ],
    async story({ order, attempt, states, reserved }) {
      await order(bearing);
      for (const network of [losesReplies, answers(401), perfect])
        await attempt(network);
      return [...(await states()), await reserved()];
    },
    endings: [
      ["done", 1],
      ["refused", 1],
    ],
  },
  "a relay that outlived its lease cannot undo a newer result": {
    damage: [
      "relay.ts",
      "state = 'pending' AND attempts = $5",
      "$5 > 0",
    ],
    async story({ pool, order, attempt, relayOne, states }) {
      await order(bearing);
      await relayOne(pool, () =>
        attempt().then(() => ({
          state: "pending",
          detail: "no answer",
        })),
      );
      return states();
    },
    endings: [["done"], ["pending"]],
  },
  "an answer that comes after its row was parked still settles it": {
    damage: [
      "relay.ts",
      'WHERE key = $1",',
      `WHERE key = $1 AND state = 'pending'",`,
    ],
    async story({ pool, order, relayOne, parkOverdue, send, states }) {
      await order(bearing);
      await relayOne(pool, async (...given) => {
        await pool.query("UPDATE outbox SET deadline = now()");
        await parkOverdue(pool);
        return send(...given);
      });
      return states();
    },
    endings: [["done"], ["unknown"]],
  },
  "the lease keeps a second relay away": {
    damage: ["relay.ts", "interval '30 s'", "interval '0 s'"],
    async story({ pool, order, relayOne, send }) {
      await order(bearing);
      let isSentTwice;
      await relayOne(pool, async (...given) => {
        isSentTwice = await relayOne(pool, send);
        return send(...given);
      });
      return isSentTwice;
    },
    endings: [false, true],
  },
  "a relay passes over a row that another has locked": {
    damage: ["relay.ts", "SKIP LOCKED", "NOWAIT"],
    async story({ pool, order, relayOne, send }) {
      await order(bearing, bearing);
      await pool.query(
        "UPDATE outbox SET due_at = '2000-01-01' WHERE key LIKE '%:1'",
      );
      const other = await pool.connect();
      await other.query(
        "BEGIN; SELECT FROM outbox WHERE key LIKE '%:1' FOR UPDATE",
      );
      const worked = await relayOne(pool, send).catch(() => false);
      other.release(true);
      return worked;
    },
    endings: [true, false],
  },
  "the deadline comes before the receipt is deleted": {
    damage: ["relay.ts", "now() < deadline", "true"],
    async story({
      pool,
      order,
      attempt,
      deleteOldReceipts,
      parkOverdue,
      states,
      reserved,
    }) {
      await order(bearing);
      await attempt(losesReplies);
      await pool.query(`UPDATE outbox SET deadline = deadline - interval '8 days';
        UPDATE receipts SET created_at = created_at - interval '8 days'`);
      await deleteOldReceipts(pool);
      await attempt();
      await parkOverdue(pool);
      return [...(await states()), await reserved()];
    },
    endings: [
      ["unknown", 1],
      ["done", 2],
    ],
  },
  "a receipt outlives the deadline": {
    damage: ["clean-up.ts", "7 days", "12 hours"],
    async story({ pool, order, attempt, deleteOldReceipts, reserved }) {
      await order(bearing);
      await attempt(losesReplies);
      await pool.query(`UPDATE outbox SET deadline = deadline - interval '23 hours';
        UPDATE receipts SET created_at = created_at - interval '23 hours'`);
      await deleteOldReceipts(pool);
      await attempt();
      return reserved();
    },
    endings: [1, 2],
  },
};

describeWithServer("the recipe", (server) => {
  test.each(Object.entries(safeguards))(
    "%s",
    async (_name, { damage, story, endings }) => {
      const sound = await story(await shop(server));
      expect([sound, await story(await shop(server, damage))]).toEqual(
        endings,
      );
    },
  );

  test("the back-off is spread out, and has a ceiling", async () => {
    const { pool, column, order, relayOne } = await shop(server);
    await order(...Array(20).fill(bearing));
    await pool.query("UPDATE outbox SET attempts = 5000");
    const silence = async () => ({
      state: "pending",
      detail: "no answer",
    });
    while (await relayOne(pool, silence));
    const waits = await column(
      "SELECT extract(epoch FROM due_at - now())::float FROM outbox",
    );
    expect(Math.max(...waits)).toBeLessThanOrEqual(300);
    expect(Math.max(...waits) - Math.min(...waits)).toBeGreaterThan(60);
  });

  test("a connection that dies in the receiver's transaction leaves no receipt", async () => {
    const { pool, column, reserve, reserved } = await shop(server);
    await pool.query(`CREATE FUNCTION die() RETURNS trigger LANGUAGE plpgsql AS
        'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(60); END';
      CREATE TRIGGER die AFTER INSERT ON reservations EXECUTE FUNCTION die()`);
    await expect(reserve(pool, "a", "k", bearing)).rejects.toThrow(
      "terminating connection",
    );
    await pool.query("DROP TRIGGER die ON reservations");
    expect(await column("SELECT key FROM receipts")).toEqual([]);
    expect([
      (await reserve(pool, "a", "k", bearing)).status,
      await reserved(),
    ]).toEqual([201, 1]);
  });

  test("bad input is refused, and leaves no row", async () => {
    const { pool, column, order, reserve } = await shop(server);
    for (const line of [
      null,
      { ...bearing, quantity: -1 },
      { ...bearing, unit: "box" },
      { ...bearing, part: "a\0" },
    ]) {
      expect((await order(line)).note).toContain("Give a list");
      expect((await reserve(pool, "a", "k", line)).status).toBe(400);
    }
    expect((await reserve(pool, "a", undefined, bearing)).status).toBe(
      400,
    );
    expect(
      await column(
        "SELECT id FROM orders UNION SELECT key FROM receipts",
      ),
    ).toEqual([]);
  });
});
