import { setTimeout as delay } from "node:timers/promises";
import { race } from "lost-reply/simulator";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { Contender } from "../../src/simulator/experiments/races/contender.ts";
import { EFFECTS_TABLE, races } from "../../src/simulator/experiments/races/races.ts";
import { describeWithServer } from "../../src/simulator/testing/postgres-server.ts";
import { turnsOf } from "./races.ts";

const shown = [
  ["unconditional-write", "READ COMMITTED"],
  ["conditional-write", "READ COMMITTED"],
  ["check-then-insert", "READ COMMITTED"],
  ["check-then-insert", "REPEATABLE READ"],
  ["check-then-insert", "SERIALIZABLE"],
  ["unique-insert", "READ COMMITTED"],
];

describeWithServer("the races as the report prints them", (server) => {
  async function connect(worker, log) {
    const client = new pg.Client(server.url);
    await client.connect();
    onTestFinished(() => client.end());
    async function query(sql) {
      const { rows, rowCount } = await client.query(sql);
      return { rows, changed: rowCount };
    }
    return new Contender(worker, { query }, { log });
  }

  test.each(shown)("%s under %s gets the printed answers", async (name, isolation) => {
    const embedded = await race(name, { isolation });
    const turns = turnsOf(embedded);
    const logs = { A: [], B: [] };
    const workers = { A: await connect("A", logs.A), B: await connect("B", logs.B) };
    const admin = await connect("A", []);
    await admin.query("DROP TABLE IF EXISTS effects, operations, receipts");
    for (const sql of [EFFECTS_TABLE, ...races[name].tables]) await admin.query(sql);

    const busy = {};
    for (const { worker, sql, waits } of turns) {
      await busy[worker];
      // An error is in the log, where it is compared with the printed one.
      busy[worker] = workers[worker].query(sql).catch(() => {});
      if (!waits) await busy[worker];
      const blocked =
        "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
      while (waits && (await admin.query(blocked)).rows.length === 0) await delay(5);
    }

    for (const worker of ["A", "B"]) {
      const brief = (list) =>
        list.filter((it) => it.worker === worker).map((it) => [it.sql, it.result]);
      expect(brief(logs[worker])).toEqual(brief(turns));
    }
    expect((await admin.query("SELECT * FROM effects")).rows).toHaveLength(embedded.effects);
  });
});
