import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { startChild } from "../../src/common/processes/child.ts";
import { probe } from "../../src/probe/index.ts";
import { freePort, isListening } from "../../src/probe/loopback.ts";
import { runCommand } from "../../src/probe/subjects/command.ts";
import { passed } from "../../src/probe/testing/endpoints.ts";
import { describeWithServer } from "../../src/simulator/testing/postgres-server.ts";
import { bearing, install, patiently } from "./testing/install.ts";
import { describeWithPgBouncer } from "./testing/pgbouncer.ts";

function start(command) {
  const child = startChild(command, [], { shell: true });
  onTestFinished(() => child.kill());
  return child.process;
}

async function withWarehouse(recipe, databaseUrl) {
  const url = new URL(
    `http://127.0.0.1:${await freePort()}/reservations`,
  );
  const { pid } = start(
    `PORT=${url.port} ${recipe.command("warehouse", databaseUrl)}`,
  );
  await expect.poll(() => isListening(url), patiently).toBe(true);
  return { ...recipe, url, pid };
}

async function carryOrder(recipe, databaseUrl) {
  const { command, url, reserved } = await withWarehouse(
    recipe,
    databaseUrl,
  );
  const order = async () => {
    const { signal } = new AbortController();
    const { result } = await runCommand(
      command("order", databaseUrl),
      {},
      signal,
    );
    return JSON.parse(result).lines[0]?.state;
  };
  expect(await order()).toBe("pending");
  start(`PORT=${url.port} ${command("relay", databaseUrl)}`);
  await expect.poll(order, patiently).toBe("done");
  expect(await reserved()).toBe(1);
}

describeWithServer("the recipe's programs", (server) => {
  test("carry an order from the tool to the warehouse", async () => {
    await carryOrder(await install());
  });

  describeWithPgBouncer(
    "through PgBouncer in transaction mode",
    server,
    (urlOf) => {
      test("carry an order too", async () => {
        const recipe = await install();
        await carryOrder(recipe, urlOf(recipe.database));
      });

      test("keep their time limits, and leave none to the next client", async () => {
        const { database, openPool, query } = await install();
        const pool = openPool(urlOf(database));
        onTestFinished(() => pool.end());
        const limits = `SELECT current_setting('statement_timeout') AS statement,
        current_setting('idle_in_transaction_session_timeout') AS idle`;
        expect((await query(pool, limits)).rows).toEqual([
          { statement: "5s", idle: "5s" },
        ]);
        expect((await pool.query(limits)).rows).toEqual([
          { statement: "0", idle: "0" },
        ]);
      });
    },
  );

  test("pass the probe with the chapter's options, after a run that left a row", async () => {
    // Trials wait for a lease, a timeout and a back-off to end.
    const { command, column } = await install(
      ["relay.ts", "'30 s'", "'4 s'"],
      ["relay.ts", ", 300)", ", 1)"],
      ["send.ts", "10_000", "3000"],
    );
    const client = command("client");
    await expect(probe({ client, timeout: 10 })).rejects.toThrow(
      "--reply",
    );
    const pending = "SELECT key FROM outbox WHERE state = 'pending'";
    const left = await column(pending);
    expect(left).toHaveLength(1);

    const chapter = new URL("../08-test-yours.md", import.meta.url);
    const [, reply] = /--reply '(.*)'/.exec(
      readFileSync(chapter, "utf8"),
    );
    expect(passed(await probe({ client, reply }))).toBe(13);
    expect(await column(pending)).not.toContain(left[0]);
  });

  test("a warehouse that freezes in its transaction does not block the others for ever", async () => {
    const { pool, column, url, pid, sendTo, reserve, reserved } =
      await withWarehouse(await install(["common.ts", "'1s'", "'4s'"]));
    const holder = await pool.connect();
    await holder.query("BEGIN; SELECT FROM stock FOR UPDATE");
    void sendTo(url.href, "test-a")("k", bearing);
    const waiting =
      "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
    await expect.poll(() => column(waiting), patiently).toHaveLength(1);
    process.kill(-pid, "SIGSTOP");
    holder.release(true);

    const status = async () =>
      (await reserve(pool, "a", "k", bearing)).status;
    await expect.poll(status, patiently).toBe(201);
    expect(await reserved()).toBe(1);
  });
});
