// The senders of the report's three protocols, over pg. Usage: node stored-client.js DESIGN URL
import pg from "pg";

const { LOST_REPLY_URL: url, LOST_REPLY_INTENT: order } = process.env;
const [design, database] = process.argv.slice(2);
const db = new pg.Client(database);
await db.connect();

async function reserve() {
  const headers = { "Idempotency-Key": order };
  if (!(await fetch(url, { method: "POST", headers })).ok) throw new Error("Not reserved.");
}

const designs = {
  async markFirst() {
    const mark = "INSERT INTO orders VALUES ($1, 'done') ON CONFLICT DO NOTHING";
    if ((await db.query(mark, [order])).rowCount) await reserve();
  },
  async outbox() {
    await db.query("INSERT INTO orders VALUES ($1, 'pending') ON CONFLICT DO NOTHING", [order]);
    const { rows } = await db.query("SELECT state FROM orders WHERE id = $1", [order]);
    if (rows[0].state === "done") return;
    await reserve();
    await db.query("BEGIN");
    await db.query("UPDATE orders SET state = 'done' WHERE id = $1", [order]);
    await db.query("COMMIT");
  },
};
await designs[design]();
await db.end();
