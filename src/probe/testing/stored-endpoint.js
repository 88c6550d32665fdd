// Endpoints over PostgreSQL or Redis, with no pause between their statements.
// Usage: node stored-endpoint.js DESIGN [polling] [fragile] [WORK_MS]
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

const [design, ...flags] = process.argv.slice(2);
const url = process.env.DATABASE_URL;
const isRedis = url.startsWith("redis");

async function onPostgres() {
  const pool = new (await import("pg")).default.Pool({ connectionString: url });
  if (!flags.includes("fragile")) {
    pool.on("error", () => {}).on("connect", (db) => db.on("error", () => {}));
  }
  async function transaction(work) {
    const db = await pool.connect();
    try {
      await db.query("BEGIN");
      const result = await work(db);
      await db.query("COMMIT");
      db.release();
      return result;
    } catch (error) {
      db.release(true);
      throw error;
    }
  }
  const has = async (db, key) =>
    (await db.query("SELECT FROM receipts WHERE key = $1", [key])).rowCount;
  const remember = async (db, key) =>
    (await db.query("INSERT INTO receipts VALUES ($1) ON CONFLICT DO NOTHING", [key])).rowCount;
  const charge = (db) => db.query("INSERT INTO charges VALUES ('s3cret')");
  const sound = (key) =>
    transaction(async (db) => {
      if (!(await remember(db, key))) return;
      await db.query("SELECT count(*) FROM charges");
      await charge(db);
      await db.query("UPDATE receipts SET key = key WHERE key = $1", [key]);
    });
  const other = new (await import("pg")).default.Pool({ connectionString: process.env.OTHER_URL });
  await pool.query("SELECT version()");
  return {
    poll: () => transaction((db) => db.query("SELECT FROM receipts WHERE key = 'due'")),
    sound,
    receiptFirst: async (key) => (await remember(pool, key)) && charge(pool),
    async effectFirst(key) {
      await transaction(async (db) => (await has(db, key)) || charge(db));
      await transaction((db) => remember(db, key));
    },
    checkThenInsert: (key) =>
      transaction(async (db) => (await has(db, key)) || ((await charge(db)) && remember(db, key))),
    // It takes any error for a rollback, and so for proof that the key is still new.
    blindRetry: (key) =>
      sound(key).catch(() =>
        transaction(async (db) => (await remember(db, key)) + (await charge(db))),
      ),
    // The charge is outside the transaction, as a call of another service would be.
    outsideEffect: (key) =>
      transaction(
        async (db) => (await remember(db, key)) && other.query("INSERT INTO charges VALUES ('')"),
      ),
    noReceipts: () => charge(pool),
    hidesError: (key) => sound(key).catch(() => {}),
  };
}

async function onRedis() {
  const redis = new (await import("ioredis")).Redis(url).on("error", () => {});
  const once = "if redis.call('SETNX', KEYS[1], 1) == 1 then redis.call('INCR', KEYS[2]) end";
  await redis.ping();
  return {
    poll: () => redis.rpop("jobs"),
    sound: (key) => redis.eval(once, 2, `receipt:${key}`, "charges"),
    receiptFirst: async (key) =>
      (await redis.setnx(`receipt:${key}`, "s3cret")) && redis.incr("charges"),
    // Its key has no digit and is never the same, so its shape is new in every run.
    async oddKeys(key) {
      const letters = key.replace(/\d/g, (digit) => "ghijklmnop"[digit]);
      if (await redis.setnx(letters, "")) await redis.incr("charges");
    },
    async manyFields(key) {
      let isNew;
      for (const field of "abcde") isNew = await redis.hsetnx(`order:${key}`, field, "");
      if (isNew) await redis.incr("charges");
    },
    async effectFirst(key) {
      if (await redis.get(`receipt:${key}`)) return;
      await redis.incr("charges");
      await redis.set(`receipt:${key}`, "s3cret");
    },
  };
}

const store = await (isRedis ? onRedis() : onPostgres());
if (flags.includes("polling")) setInterval(() => store.poll().catch(() => {}), 15);
createServer(async (request, response) => {
  try {
    await sleep(Number(flags.at(-1)) || 0);
    await store[design](request.headers["idempotency-key"]);
    response.writeHead(201).end("{}");
  } catch {
    response.writeHead(500).end();
  }
}).listen(process.env.PORT, "127.0.0.1");
