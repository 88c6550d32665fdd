import { setTimeout as sleep } from "node:timers/promises";
import type { Pool } from "pg";
import type { Send } from "./send.ts";

/** Run as many of these as you like, and kill them at any moment. */
export async function relay(pool: Pool, send: Send) {
  for (;;) {
    // A database error must not end the loop.
    const worked = await relayOne(pool, send).catch(console.error);
    if (!worked) await sleep(500);
  }
}

export async function relayOne(pool: Pool, send: Send) {
  // Moving due_at is the lease: if we die, the row comes due again.
  // This commits at once, so no lock is held during the call.
  const { rows } = await pool.query(
    `UPDATE outbox
     SET attempts = attempts + 1, due_at = now() + interval '30 s'
     WHERE key = (
       SELECT key FROM outbox
       WHERE state = 'pending' AND due_at <= now() AND now() < deadline
       ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
     RETURNING key, request, attempts`,
  );
  if (rows.length === 0) return false;
  const { key, request, attempts } = rows[0];
  const { state, detail } = await send(key, request);

  if (state === "done" || state === "refused") {
    // This answer is final, so store it even if our lease has ended.
    await pool.query(
      "UPDATE outbox SET state = $2, detail = $3 WHERE key = $1",
      [key, state, detail],
    );
  } else {
    // Back off. A random share (jitter) spreads the retries out.
    const seconds = Math.min(2 ** attempts, 300) * Math.random();
    // The WHERE stops a slow relay from undoing a newer result.
    await pool.query(
      `UPDATE outbox SET state = $2, detail = $3,
         due_at = now() + make_interval(secs => $4)
       WHERE key = $1 AND state = 'pending' AND attempts = $5`,
      [key, state, detail, seconds, attempts],
    );
  }
  return true;
}
