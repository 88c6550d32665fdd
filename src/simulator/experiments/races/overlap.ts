// Two ways to make worker B read while worker A has written and not yet committed.
import { setTimeout as delay } from "node:timers/promises";
import type { SqlConnection } from "../../in-process/stores/sql-store.ts";
import { Contender, type RaceSetup } from "./contender.ts";

const POLL_MS = 5;

/** On one session: A is prepared, which keeps it open with its locks, while B runs. */
export async function overlapByPreparing(session: SqlConnection, setup: RaceSetup): Promise<void> {
  const a = new Contender("A", session, setup);
  const b = new Contender("B", session, setup);
  const actAndCommit = async (): Promise<void> => {
    await b.act();
    await b.query("COMMIT");
  };
  await a.begin();
  await a.check();
  await a.act();
  await a.query("PREPARE TRANSACTION 'a'");
  await b.begin();
  await b.check();
  if (setup.race.actsCollide) {
    // B would wait for A's commit, which only this session can send. So B commits its read, and
    // writes in a new transaction. Under READ COMMITTED that is the same, since each statement has
    // its own snapshot.
    await b.query("COMMIT");
    await a.query("COMMIT PREPARED 'a'");
    await b.begin();
    await actAndCommit();
    return;
  }
  const survived = await b.survives(actAndCommit);
  await a.query("COMMIT PREPARED 'a'");
  if (!survived) await b.retry();
}

/** On two connections. Resolves to whether the server made B wait for A. */
export async function overlapOnServer(
  first: SqlConnection,
  second: SqlConnection,
  setup: RaceSetup,
): Promise<boolean> {
  const a = new Contender("A", first, setup);
  const b = new Contender("B", second, setup);
  const { rows } = await second.query("SELECT pg_backend_pid() AS pid");
  const isBlocked = async (): Promise<boolean> => {
    const blockers = "SELECT 1 FROM unnest(pg_blocking_pids($1))";
    return (await first.query(blockers, [rows[0]?.pid ?? null])).rows.length > 0;
  };
  await a.begin();
  await a.check();
  await a.act();
  await b.begin();
  await b.check();
  const acting = b.survives(() => b.act());
  let waited = false;
  while (!waited && (await Promise.race([acting, delay(POLL_MS, "running")])) === "running") {
    waited = await isBlocked();
  }
  await a.query("COMMIT");
  const survived = (await acting) && (await b.survives(() => b.query("COMMIT")));
  if (!survived) await b.retry();
  return waited;
}
