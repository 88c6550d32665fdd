import type { Pool } from "pg";

/** For the sender. Alert on rows in 'unknown'. */
export async function parkOverdue(pool: Pool) {
  await pool.query(
    `UPDATE outbox SET state = 'unknown'
     WHERE state = 'pending' AND deadline <= now()`,
  );
}

/** For the receiver. A deleted key is new again. */
export async function deleteOldReceipts(pool: Pool) {
  await pool.query(
    "DELETE FROM receipts WHERE created_at < now() - interval '7 days'",
  );
}
