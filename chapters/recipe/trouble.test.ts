// The recipe when the database or the warehouse is slow, gone or wrongly named.
import { once } from "node:events";
import { createServer } from "node:http";
import { connect, createServer as createTcpServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { startChild } from "../../src/common/processes/child.ts";
import { freePort } from "../../src/probe/loopback.ts";
import { describeWithServer } from "../../src/simulator/testing/postgres-server.ts";
import {
  bearing,
  install,
  patiently,
  shop,
} from "./testing/install.ts";

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections?.());
  return `127.0.0.1:${server.address().port}`;
}

async function startRelay({ command }, handler) {
  const url = `http://${await listen(createServer(handler))}`;
  const relay = startChild(
    `WAREHOUSE_URL=${url} ${command("relay")}`,
    [],
    { shell: true },
  );
  onTestFinished(() => relay.kill());
}

/** Holds the server's greeting, ends that backend, and passes both messages on in one piece. */
function terminatingProxy(server, { pool }) {
  return createTcpServer(async (client) => {
    const backend = connect(`${server.dir}/.s.PGSQL.5432`);
    client.on("error", () => {}).pipe(backend);
    let held = Buffer.alloc(0);
    backend.on("end", () => client.end(held));
    backend.on("data", (chunk) => {
      held = Buffer.concat([held, chunk]);
      // The messages ReadyForQuery and BackendKeyData.
      if (!chunk.includes("Z\0\0\0\x05I")) return;
      const pid = held.readInt32BE(held.indexOf("K\0\0\0\x0c") + 5);
      void pool.query("SELECT pg_terminate_backend($1)", [pid]);
    });
  });
}

describeWithServer("the recipe in trouble", (server) => {
  test("a request that gives up on a locked row leaves no backend waiting", async () => {
    const waitersAfter = async (...edits) => {
      const { pool, column, reserve, database } = await install(
        ...edits,
      );
      const holder = await pool.connect();
      await holder.query("BEGIN; SELECT FROM stock FOR UPDATE");
      await expect(reserve(pool, "a", "k", bearing)).rejects.toThrow(
        "timeout",
      );
      const waiters = await column(`SELECT pid FROM pg_stat_activity
        WHERE datname = '${database}' AND wait_event_type = 'Lock'`);
      holder.release(true);
      return waiters.length;
    };
    const clientLimitOnly = [
      [
        "common.ts",
        "statement_timeout = '5s'",
        "statement_timeout = 0",
      ],
      ["common.ts", "lock_timeout = '1s'", "lock_timeout = 0"],
      ["common.ts", "30_000", "1_000"],
    ];
    expect(
      await Promise.all([
        waitersAfter(),
        waitersAfter(...clientLimitOnly),
      ]),
    ).toEqual([0, 1]);
  });

  test.each([
    ["lives", undefined, 0],
    [
      "dies without its listener",
      ["common.ts", 'pool.on("connect"', 'pool.on("never"'],
      1,
    ],
  ])(
    "a process whose connection is terminated as it opens %s",
    async (_name, damage, exitCode) => {
      const recipe = await install(damage);
      const address = await listen(terminatingProxy(server, recipe));
      const url = `postgres://tester@${address}/${recipe.database}`;
      const { code, stderr } = await startChild(
        recipe.command("order", url),
        [],
        { shell: true },
      ).ended;
      expect([
        code,
        stderr.includes("Unhandled 'error' event"),
      ]).toEqual([exitCode, exitCode === 1]);
    },
  );

  test("a wrong address or token is named in the row and in the log", async () => {
    const { pool, column, order, relayOne, sendTo, warehouse, logged } =
      await shop();
    await order(bearing);
    for (const [url, token, detail] of [
      [
        `http://127.0.0.1:${await freePort()}`,
        "test-a",
        "no answer (ECONNREFUSED)",
      ],
      [`${warehouse.url}s`, "test-a", "HTTP 404"],
      [warehouse.url, "test-z", "HTTP 401"],
    ]) {
      await pool.query("UPDATE outbox SET due_at = now()");
      await relayOne(pool, sendTo(url, token));
      expect(await column("SELECT detail FROM outbox")).toEqual([
        detail,
      ]);
      expect(logged.mock.lastCall[0]).toContain(
        `is pending: ${detail}`,
      );
    }
    for (const url of ["localhost:3000", "http://me:secret@127.0.0.1"])
      expect(() => sendTo(url, "test-a")).toThrow(
        "Give an http or https URL",
      );
    for (const token of ["", "test-a\n", "test–a"])
      expect(() => sendTo(warehouse.url, token)).toThrow(
        "Give a token",
      );
  });

  test.each([
    ["600", 600],
    [() => new Date(Date.now() + 600_000).toUTCString(), 600],
    ["99999999999", 3600],
    ["soon", 0],
  ])(
    "Retry-After: %s delays its row by %i s",
    async (header, seconds) => {
      const { pool, column, order, relayOne, sendTo } = await shop();
      const busy = (_request, response) =>
        response
          .writeHead(503, { "Retry-After": header.call?.() ?? header })
          .end();
      await order(bearing);
      await relayOne(
        pool,
        sendTo(`http://${await listen(createServer(busy))}`, "test-a"),
      );
      const [wait] = await column(
        "SELECT extract(epoch FROM due_at - now())::float FROM outbox",
      );
      expect(Math.abs(wait - seconds)).toBeLessThan(20);
    },
  );

  test("after Retry-After, a relay sends no other row either", async () => {
    const requestsWith = async (damage) => {
      const recipe = await install(damage);
      const order = (id) =>
        recipe.reserveTool(recipe.pool, id, [bearing]);
      let requests = 0;
      await startRelay(recipe, (_request, response) => {
        requests++;
        response.writeHead(429, { "Retry-After": "600" }).end();
      });
      await order("first");
      await expect
        .poll(
          () => recipe.column("SELECT detail FROM outbox"),
          patiently,
        )
        .toEqual(["HTTP 429, wait 600 s"]);
      await sleep(500);
      await order("second");
      if (damage) await expect.poll(() => requests, patiently).toBe(2);
      else await sleep(1500);
      return requests;
    };
    const damage = ["relay.ts", "Date.now() >= pausedUntil", "true"];
    expect(
      await Promise.all([requestsWith(), requestsWith(damage)]),
    ).toEqual([1, 2]);
  });

  test.each([
    [
      "a redirect is not followed",
      (response) => response.writeHead(307, { Location: "/" }).end(),
      "HTTP 307",
    ],
    [
      "a refusal that breaks off is asked for again",
      (response) =>
        response.writeHead(422).write("{", () => response.destroy()),
      expect.stringContaining("no answer"),
    ],
  ])("%s", async (_name, answer, detail) => {
    const { sendTo } = await install();
    const address = await listen(
      createServer((_request, response) => answer(response)),
    );
    expect(
      await sendTo(`http://${address}`, "test-a")("k", bearing),
    ).toEqual({ state: "pending", detail });
  });

  test("a relay has at most 50 calls open", async () => {
    const recipe = await install();
    await recipe.reserveTool(
      recipe.pool,
      "hangs",
      Array(60).fill(bearing),
    );
    let [open, most] = [0, 0];
    await startRelay(recipe, (_request, response) => {
      most = Math.max(most, ++open);
      response.on("close", () => open--);
    });
    await expect.poll(() => most, patiently).toBeGreaterThanOrEqual(50);
    await sleep(500);
    expect(most).toBe(50);
  });

  test("ten calls that hang do not delay a healthy order", async () => {
    const recipe = await install();
    const { pool, column, reserveTool } = recipe;
    await reserveTool(pool, "hangs", Array(10).fill(bearing));
    await reserveTool(pool, "healthy", [bearing]);
    let requests = 0;
    let givenUp = 0;
    let givenUpBefore;
    await startRelay(recipe, (_request, response) => {
      if (++requests <= 10)
        return response.on("close", () => givenUp++);
      givenUpBefore ??= givenUp;
      response.writeHead(201).end('{"outcome":"reserved"}');
    });
    const done = () =>
      column("SELECT key FROM outbox WHERE state = 'done'");
    await expect.poll(done, patiently).toHaveLength(1);
    expect(givenUpBefore).toBe(0);
  });
});
