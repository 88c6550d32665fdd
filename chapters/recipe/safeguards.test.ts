import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeWithServer } from "../../src/simulator/testing/postgres-server.ts";
import {
  answers,
  losesReplies,
  perfect,
} from "../support/recipe-warehouse.ts";
import { bearing, seal, shop } from "./testing/install.ts";
import { testSafeguards } from "./testing/safeguards.ts";

const chapter = new URL("../07-build-it.md", import.meta.url);
const [, retry] = /const retry = `([^`]*)`/.exec(
  readFileSync(chapter, "utf8"),
);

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
      "common.ts",
      "BEGIN ISOLATION LEVEL READ COMMITTED",
      "SELECT 1",
    ],
    async story({ pool, order, states }) {
      await pool.query("ALTER TABLE outbox RENAME TO missing");
      expect((await order(bearing)).note).toContain(
        "Repeat this same call",
      );
      await pool.query("ALTER TABLE missing RENAME TO outbox");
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
    async story({ pool, order, relayOne, attempt, send, states }) {
      await order(bearing);
      await relayOne(pool, async (...given) => {
        await pool.query("UPDATE outbox SET deadline = now()");
        await attempt();
        expect(await states()).toEqual(["unknown"]);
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
    damage: ["relay.ts", "UPDATE SKIP LOCKED", "UPDATE NOWAIT"],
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
    damage: ["relay.ts", "deadline <= now()", "false"],
    async story({ order, attempt, age, states, reserved }) {
      await order(bearing);
      await attempt(losesReplies);
      await age("8 days");
      await attempt();
      return [...(await states()), await reserved()];
    },
    endings: [
      ["unknown", 1],
      ["done", 2],
    ],
  },
  "a receipt outlives the deadline": {
    damage: ["receiver.ts", "7 days", "12 hours"],
    async story({ order, attempt, age, reserved }) {
      await order(bearing);
      await attempt(losesReplies);
      await age("23 hours");
      await attempt();
      return reserved();
    },
    endings: [1, 2],
  },
  "a person's retry works on day 4, and not on day 8": {
    damage: ["sender.sql", "'6 days'", "'60 days'"],
    async story({ pool, reserveTool, attempt, age, reserved }) {
      await reserveTool(pool, "order-1", [bearing]);
      await attempt(losesReplies);
      const retries = [];
      for (const network of [losesReplies, perfect]) {
        await age("4 days");
        await attempt();
        retries.push(
          await pool.query(retry).then(
            ({ rowCount }) => rowCount,
            ({ constraint }) => constraint,
          ),
        );
        await attempt(network);
      }
      return [...retries, await reserved()];
    },
    endings: [
      [1, "too late to retry: check the warehouse instead", 1],
      [1, 1, 2],
    ],
  },
  "a COMMIT that rolls back is an error": {
    damage: ["common.ts", 'command === "ROLLBACK"', "false"],
    async story({ pool, transaction, column }) {
      const add = "INSERT INTO stock VALUES ('bolt', 1)";
      const said = await transaction(pool, async (db) => {
        await db.query(add);
        await db.query(add).catch(() => {});
        return "saved";
      }).catch(({ message }) => message);
      expect(await column("SELECT part FROM stock")).not.toContain(
        "bolt",
      );
      return said;
    },
    endings: ["COMMIT rolled back.", "saved"],
  },
};

describeWithServer("the recipe", () => {
  testSafeguards(safeguards);

  test("the back-off is spread out, and has a ceiling", async () => {
    const { pool, column, order, relayOne } = await shop();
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
    const { pool, column, reserve, reserved } = await shop();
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

  test("the clean-up deletes more old receipts than one batch holds, and no new one", async () => {
    const { pool, column, deleteOldReceipts } = await shop();
    await pool.query(`INSERT INTO receipts (tenant, key, request, created_at)
      SELECT 'a', n, '{}', now() - n * interval '1 day' FROM generate_series(6, 2500) AS n`);
    await deleteOldReceipts(pool);
    expect(await column("SELECT key FROM receipts")).toEqual(["6"]);
  });
});
