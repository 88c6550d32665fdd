// The embedded PostgreSQL behind a port, so that a build needs no server.
import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { setFlagsFromString } from "node:v8";
import { PGlite } from "@electric-sql/pglite";
import type { ProbeOptions } from "lost-reply/probe";
import pLimit from "p-limit";

/** PostgreSQL's messages AuthenticationOk and ReadyForQuery. */
const WELCOME = Buffer.from("R\0\0\0\x08\0\0\0\0Z\0\0\0\x05I");
/** The last byte of an answer, if no transaction is open. */
const IDLE = "I".charCodeAt(0);
const TERMINATE = "X".charCodeAt(0);

interface Database {
  /** The probe's options for an endpoint with empty tables of its own. */
  newShop(name: string): Promise<ProbeOptions>;
  close(): Promise<void>;
}

export async function startDatabase(): Promise<Database> {
  // The engine starts sooner if its WebAssembly is not optimised.
  setFlagsFromString("--liftoff-only");
  const engine = await PGlite.create({
    initDbStartParams: [
      "--no-sync",
      "--wal-segsize=1",
      "-c",
      "shared_buffers=8MB",
    ],
  });
  // It has one session, so each transaction has it to itself.
  const inTurn = pLimit(1);

  async function talk(socket: Socket): Promise<void> {
    const packets = socket[Symbol.asyncIterator]();
    async function nextPacket(): Promise<Buffer | undefined> {
      const packet = await packets.next().catch(() => undefined);
      return packet?.value?.[0] === TERMINATE
        ? undefined
        : packet?.value;
    }
    // The first message names the database, which here is a schema.
    const start = String(await nextPacket());
    const shop = /\0database\0(\w+)/.exec(start)?.[1] ?? "public";
    async function runTransaction(packet?: Buffer): Promise<void> {
      await engine.exec(`SET search_path TO ${shop}`);
      for (; packet; packet = await nextPacket()) {
        const answer = Buffer.from(
          await engine.execProtocolRaw(packet),
        );
        socket.write(answer);
        if (answer.at(-1) === IDLE) return;
      }
      // A connection that ends in a transaction rolls it back.
      await engine.exec("ROLLBACK");
    }
    socket.write(WELCOME);
    for (let next = await nextPacket(); next; next = await nextPacket())
      await inTurn(runTransaction, next);
    socket.destroy();
  }

  const server = createServer({ noDelay: true }, talk);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return {
    async newShop(name) {
      const query = (sql: string) => inTurn(() => engine.query(sql));
      await query(`CREATE SCHEMA ${name}
        CREATE TABLE receipts (key text PRIMARY KEY)
        CREATE TABLE charges (key text)`);
      return {
        url: "http://127.0.0.1:{port}/charges",
        database: `postgres://me@127.0.0.1:${port}/${name}?sslmode=disable`,
        count: async () =>
          (await query(`SELECT FROM ${name}.charges`)).rows.length,
      };
    },
    async close() {
      await once(server.close(), "close");
      await inTurn(() => engine.close());
    },
  };
}
