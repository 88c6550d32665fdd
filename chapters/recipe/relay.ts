import { setTimeout as sleep } from "node:timers/promises";
import type { Pool } from "pg";
import { type Line, query } from "./common.ts";
import type { Result, Send } from "./send.ts";

type Row = {
  key: string;
  request: Line;
  attempts: number;
  late: boolean;
};

/** Run as many of these as you like, and kill them at any moment. */
export async function relay(pool: Pool, send: Send) {
  let calls = 0;
  let pausedUntil = 0;
  // After a Retry-After header, all rows wait, for up to a minute.
  const pause = (seconds: number) => {
    const until = Date.now() + Math.min(seconds, 60) * 1000;
    pausedUntil = Math.max(pausedUntil, until);
  };
  const log = (error: Error) => console.error(error.message);
  for (;;) {
    const isFree = calls < 50 && Date.now() >= pausedUntil;
    // A database error must not end the loop.
    const row = isFree && (await take(pool).catch(log));
    if (row) {
      calls++;
      // No await: a call that hangs must not delay the other rows.
      deliver(pool, send, row)
        .then(pause, log)
        .finally(() => calls--);
    } else await sleep(200);
  }
}

export async function take(pool: Pool): Promise<Row | undefined> {
  // Moving due_at is the lease: if we die, the row comes due again.
  // This commits at once, so no lock is held during the call.
  // SKIP LOCKED passes over a row that another relay is taking.
  const { rows } = await query(
    pool,
    `UPDATE outbox
     SET attempts = attempts + 1, due_at = now() + interval '30 s'
     WHERE key = (
       SELECT key FROM outbox
       WHERE state = 'pending' AND due_at <= now()
       ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
     RETURNING key, request, attempts, deadline <= now() AS late`,
  );
  return rows[0];
}

/** Returns the seconds for which the warehouse wants no requests. */
export async function deliver(pool: Pool, send: Send, row: Row) {
  const { key, request, attempts, late } = row;
  const result: Result = late
    ? { state: "unknown", detail: "the deadline has passed" }
    : await send(key, request);
  const { state, detail, retryAfter = 0 } = result;

  if (state === "done" || state === "refused") {
    // This answer is final, so store it even if our lease has ended.
    await query(
      pool,
      "UPDATE outbox SET state = $2, detail = $3 WHERE key = $1",
      // PostgreSQL cannot store the character NUL.
      [key, state, detail.replaceAll("\0", "")],
    );
  } else {
    console.error(`${key} is ${state}: ${detail}`);
    // Back off. A random share (jitter) spreads the retries out.
    const backOff = Math.min(2 ** attempts, 300) * Math.random();
    // The WHERE stops a slow relay from undoing a newer result.
    await query(
      pool,
      `UPDATE outbox SET state = $2, detail = $3,
         due_at = now() + make_interval(secs => $4)
       WHERE key = $1 AND state = 'pending' AND attempts = $5`,
      [key, state, detail, retryAfter + backOff, attempts],
    );
  }
  return retryAfter;
}
