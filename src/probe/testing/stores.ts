// Databases of their own for the programs in this folder.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { Redis } from "ioredis";
import pg from "pg";
import { startChild } from "../../common/processes/child.ts";
import { newDatabase } from "../../simulator/testing/postgres-server.ts";
import { poll } from "../limits.ts";
import { freePort, isListening } from "../loopback.ts";

export const hasRedis = !spawnSync("redis-server", ["--version"]).error;

/** The command that runs a program, given by its path from this folder. */
export function program(path, words = "") {
  return `'${process.execPath}' '${fileURLToPath(new URL(path, import.meta.url))}' ${words}`;
}

/** Each gives the probe's options `database` and `count`. */
export async function postgres({ onTestFinished }, url = newDatabase()) {
  const database = await url;
  const db = new pg.Client(database);
  await db.connect();
  onTestFinished(() => db.end());
  await db.query(`CREATE TABLE receipts (key text PRIMARY KEY);
    CREATE TABLE charges (note text);
    CREATE TABLE orders (id text PRIMARY KEY, state text)`);
  const count = async () => (await db.query("SELECT count(*) FROM charges")).rows[0].count;
  return { database, count };
}

export async function redis({ onTestFinished, signal }) {
  const port = await freePort();
  const words = [
    "--port",
    `${port}`,
    "--bind",
    "127.0.0.1",
    "--save",
    "",
    "--requirepass",
    "s3cret",
  ];
  const server = startChild("redis-server", words, { stdio: "ignore" });
  await poll(() => isListening(new URL(`http://127.0.0.1:${port}`)), { signal, timeoutMs: 60_000 });
  const database = `redis://:s3cret@127.0.0.1:${port}`;
  const db = new Redis(database);
  onTestFinished(() => {
    db.disconnect();
    return server.kill();
  });
  return { database, count: async () => (await db.get("charges")) ?? 0 };
}

export function storedEndpoint(design) {
  return { url: "http://127.0.0.1:{port}/", server: program("./stored-endpoint.js", design) };
}
