import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "better-sqlite3";

export interface Call {
  db: Database;
  key: string;
  amount: number;
  response: ServerResponse;
}

/** Stands for slow work that changes nothing. */
async function checkForFraud(): Promise<void> {
  // In several steps, so that it takes a while on a busy machine too.
  for (let step = 0; step < 8; step++) await sleep(5);
}

// #region broken
export async function charge({ db, key, amount, response }: Call) {
  const run = (sql: string) => db.prepare(sql).run({ key, amount });
  const added = run(`INSERT INTO receipts VALUES (:key, 409)
                     ON CONFLICT DO NOTHING`);
  if (added.changes === 0) return statusOf(db, key);

  // If the request breaks off, let the caller try again.
  response.on("close", () => {
    if (!response.writableEnded)
      run("DELETE FROM receipts WHERE key = :key");
  });
  await checkForFraud();
  run("INSERT INTO charges VALUES (:amount)");
  run("UPDATE receipts SET status = 201 WHERE key = :key");
  return 201;
}
// #endregion

// #region repaired
export async function chargeOnce({ db, key, amount }: Call) {
  const run = (sql: string) => db.prepare(sql).run({ key, amount });
  await checkForFraud();
  db.transaction(() => {
    const added = run(`INSERT INTO receipts VALUES (:key, 201)
                       ON CONFLICT DO NOTHING`);
    if (added.changes === 1)
      run("INSERT INTO charges VALUES (:amount)");
  })();
  return statusOf(db, key);
}
// #endregion

function statusOf(db: Database, key: string): number {
  const select = "SELECT status FROM receipts WHERE key = ?";
  return Number(db.prepare(select).pluck().get(key));
}
