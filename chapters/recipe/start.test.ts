import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { startChild } from "../../src/common/processes/child.ts";
import { probe } from "../../src/probe/index.ts";
import { freePort, isListening } from "../../src/probe/loopback.ts";
import { runCommand } from "../../src/probe/subjects/command.ts";
import { outcomes } from "../../src/probe/testing/endpoints.ts";
import { describeWithServer } from "../../src/simulator/testing/postgres-server.ts";
import { install } from "./testing/install.ts";

const patiently = { timeout: 60_000, interval: 200 };

function start(command) {
  const child = startChild(command, [], { shell: true });
  onTestFinished(() => child.kill());
  return child.process;
}

async function withWarehouse(server) {
  const recipe = await install(server);
  const url = new URL(`http://127.0.0.1:${await freePort()}`);
  const { pid } = start(
    `PORT=${url.port} ${recipe.command("warehouse")}`,
  );
  await expect.poll(() => isListening(url), patiently).toBe(true);
  return { ...recipe, url, pid };
}

describeWithServer("the recipe's programs", (server) => {
  test("carry an order from the tool to the warehouse", async () => {
    const { command, url, reserved } = await withWarehouse(server);
    const order = async () => {
      const { signal } = new AbortController();
      const { result } = await runCommand(command("order"), {}, signal);
      return JSON.parse(result).lines[0].state;
    };
    expect(await order()).toBe("pending");
    start(command(`relay ${url}`));
    await expect.poll(order, patiently).toBe("done");
    expect(await reserved()).toBe(1);
  });

  // It waits for two real leases.
  test("pass the probe with the chapter's options, after a run that left a row", async () => {
    const { command, column } = await install(server);
    const client = command("client");
    await expect(probe({ client, timeout: 10 })).rejects.toThrow(
      "--reply",
    );
    const pending = "SELECT key FROM outbox WHERE state = 'pending'";
    expect(await column(pending)).toHaveLength(1);

    const chapter = new URL("../08-test-yours.md", import.meta.url);
    const [, reply] = /--reply '(.*)'/.exec(
      readFileSync(chapter, "utf8"),
    );
    expect(
      Object.values(outcomes(await probe({ client, reply }))),
    ).toEqual(Array(9).fill("no violation seen"));
    expect(await column(pending)).toEqual([]);
  }, 400_000);

  test("a warehouse that freezes in its transaction does not block the others for ever", async () => {
    const { pool, column, url, pid, sendTo, reserve, reserved } =
      await withWarehouse(server);
    const line = { part: "bearing", quantity: 1 };
    const holder = await pool.connect();
    await holder.query("BEGIN; SELECT FROM stock FOR UPDATE");
    void sendTo(url, "test-a")("k", line);
    const waiting = "SELECT pid FROM pg_locks WHERE NOT granted";
    await expect.poll(() => column(waiting), patiently).toHaveLength(1);
    process.kill(-pid, "SIGSTOP");
    holder.release(true);

    const { status } = await reserve(pool, "a", "k", line);
    expect([status, await reserved()]).toEqual([201, 1]);
  });
});
