import { createServer } from "node:http";
import type { ServerFunction } from "lost-reply/probe";
import pg, { type Pool } from "pg";

/** Serves a handler over HTTP, on the database that the probe gives. */
export function serve(
  handler: (pool: Pool, key: string) => Promise<void>,
): ServerFunction {
  return ({ port, database }) => {
    const pool = new pg.Pool({ connectionString: database });
    pool.on("error", () => {});
    pool.on("connect", (db) => db.on("error", () => {}));
    const server = createServer(({ headers }, response) =>
      handler(pool, String(headers["idempotency-key"])).then(
        () => response.writeHead(201).end(),
        () => response.writeHead(500).end(),
      ),
    ).listen(port, "127.0.0.1");
    // After this the handler can neither answer nor start a query.
    return () => {
      server.close().closeAllConnections();
      void pool.end();
    };
  };
}
