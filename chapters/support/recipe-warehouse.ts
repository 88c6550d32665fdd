// The recipe's receiver behind a route. Its tokens prove nothing: each is simply a tenant's name.
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Pool } from "pg";
import { type Answer, reserve } from "../recipe/receiver.ts";

/** Stands between the network and the route. Without an answer, the connection is cut. */
export type Network = (handle: () => Promise<Answer>) => Promise<Answer | undefined>;

export const perfect: Network = (handle) => handle();
export const losesReplies: Network = (handle) => handle().then(() => undefined);
export function answers(status: number, body: object = {}): Network {
  return async () => ({ status, body });
}

export interface Warehouse {
  readonly url: string;
  network: Network;
  close(): void;
}

export async function startWarehouse(pool: Pool, port = 0): Promise<Warehouse> {
  const server = createServer(async (request, response) => {
    const answer = await warehouse.network(() => route(pool, request));
    if (!answer) return void response.destroy();
    response.writeHead(answer.status, { "Content-Type": "application/json", Connection: "close" });
    response.end(JSON.stringify(answer.body));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const warehouse: Warehouse = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/reservations`,
    network: perfect,
    close: () => server.close().closeAllConnections(),
  };
  return warehouse;
}

async function route(pool: Pool, request: IncomingMessage): Promise<Answer> {
  const tenant = /^Bearer (\w+)$/.exec(request.headers.authorization ?? "")?.[1];
  if (!tenant) return { status: 401, body: {} };
  const body = await json(request).catch(() => undefined);
  const key = request.headers["idempotency-key"];
  return reserve(pool, tenant, key, body).catch(() => ({ status: 500, body: {} }));
}
