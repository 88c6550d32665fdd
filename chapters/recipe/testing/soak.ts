// Runs the recipe's own programs on a server of its own, under faults. See docs/soak.md.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { startChild } from "../../../src/common/processes/child.ts";
import { temporaryFolder } from "../../../src/common/processes/janitor.ts";
import { freePort } from "../../../src/probe/loopback.ts";
import { startPostgres } from "../../../src/simulator/testing/postgres-process.ts";
import { bundleRecipe } from "./bundle.ts";

/** The control: each attempt has a new key, so a lost reply must give a duplicate. */
export const keyForEachAttempt = [
  "relay.ts",
  "send(key, request)",
  "send(key + attempts, request)",
];

const PROCESSES = ["warehouse", "relay", "relay", "relay", "shop"];
/** The warehouse is killed twice as often, since it holds the transaction that matters. */
const VICTIMS = [0, 1, 2, 0, 3, 4];
/** Longer than the lease and the longest back-off together. */
const MAX_SECONDS_WITHOUT_PROGRESS = 400;

const AUDIT = `
  WITH made AS (
    SELECT part, quantity, count(*) AS n, 'R-' || min(id) AS name
    FROM reservations GROUP BY part, quantity)
  SELECT count(key)::int AS saved,
    count(*) FILTER (WHERE n = 1 AND state = 'done' AND detail = name)::int AS right,
    count(*) FILTER (WHERE n IS NULL)::int AS lost,
    count(*) FILTER (WHERE n > 1 OR key IS NULL)::int AS duplicated,
    count(*) FILTER (WHERE attempts > 1)::int AS retried
  FROM outbox FULL JOIN made
    ON request = jsonb_build_object('part', part, 'quantity', quantity)`;

export async function soakRecipe(settings, edits = []) {
  const { orders } = settings;
  const folder = temporaryFolder();
  const schema = await bundleRecipe(folder.path, edits);
  const server = await startPostgres();
  async function ask(sql) {
    const client = new pg.Client(server.url);
    await client.connect();
    const result = await client.query(sql).finally(() => client.end());
    return result.rows?.[0];
  }
  const count = async (rows) =>
    (await ask(`SELECT count(*)::int FROM ${rows}`)).count;

  const PORT = String(await freePort());
  // No variable of the user's may send these requests anywhere else.
  const env = { DATABASE_URL: server.url, PORT };
  const died = [];
  async function start(role) {
    // The shop repeats its last order, as it may not have seen the result.
    const first = Math.max((await count("orders")) - 1, 0);
    const [file, ...args] =
      role === "shop"
        ? ["shop.cjs", first, orders]
        : ["start.cjs", role];
    const child = startChild(
      process.execPath,
      [join(folder.path, file), ...args],
      { env, stdio: ["ignore", "ignore", "pipe"] },
    );
    child.ended.then(({ signal, stderr }) => {
      if (signal !== "SIGKILL")
        died.push(`${role}: ${stderr.slice(-1500)}`);
    });
    return child;
  }

  const children = [];
  const made = { kills: 0, terminations: 0, restarts: 0 };
  let connections = 0;
  const faults = {
    async kills() {
      const victim = VICTIMS[made.kills % VICTIMS.length];
      await children[victim].kill();
      children[victim] = await start(PROCESSES[victim]);
    },
    async terminations() {
      // Several times in a row, to catch connections as they open again.
      for (let round = 0; round < 3; round++) {
        connections += await count(`(
          SELECT pg_terminate_backend(pid) AS ended FROM pg_stat_activity
          WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()
          OFFSET 0) AS backends WHERE ended`);
      }
    },
    restarts: server.restart,
  };

  const started = performance.now();
  try {
    await ask(`${schema} INSERT INTO stock
      SELECT 'part-' || n, 100000000 FROM generate_series(0, ${orders} / 1000) AS n`);
    for (const role of PROCESSES) children.push(await start(role));
    let [settled, lastProgress] = [0, performance.now()];
    const isStalled = () =>
      performance.now() - lastProgress >
      MAX_SECONDS_WITHOUT_PROGRESS * 1000;
    while (settled < orders && died.length === 0 && !isStalled()) {
      await sleep(100);
      const now = await count("outbox WHERE state <> 'pending'");
      if (now === settled) continue;
      [settled, lastProgress] = [now, performance.now()];
      // Faults follow the progress, so each finds work under way. They end at four fifths.
      const share = Math.min(settled / orders / 0.8, 1);
      for (const [name, inject] of Object.entries(faults)) {
        const due = Math.floor(share * settings[name]);
        if (settled === orders || made[name] >= due) continue;
        await inject();
        made[name]++;
      }
    }
    await Promise.all(children.map((child) => child.kill()));
    const seconds = Math.round((performance.now() - started) / 1000);
    const audit = await ask(AUDIT);
    return { orders, ...audit, ...made, connections, died, seconds };
  } finally {
    await Promise.all(children.map((child) => child.kill()));
    await server.stop();
    folder.remove();
  }
}
