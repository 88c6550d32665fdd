// The recipe's receiver behind a network that can lose or replace its answers.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Pool } from "pg";
import type { Answer } from "../recipe/common.ts";
import { route } from "../recipe/route.ts";

/** Stands between the network and the route. Without an answer, the connection is cut. */
export type Network = (handle: () => Promise<Answer>) => Promise<Answer | undefined>;

export const perfect: Network = (handle) => handle();
export const losesReplies: Network = (handle) => handle().then(() => undefined);
export function answers(status: number, body: object = {}): Network {
  return async () => ({ status, body });
}

interface Warehouse {
  readonly url: string;
  network: Network;
  close(): void;
}

export async function startWarehouse(pool: Pool): Promise<Warehouse> {
  const server = createServer(async (request, response) => {
    const answer = await warehouse.network(() => route(pool, request));
    if (!answer) return void response.destroy();
    response.writeHead(answer.status, { "Content-Type": "application/json" });
    response.end(JSON.stringify(answer.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const warehouse: Warehouse = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/reservations`,
    network: perfect,
    close: () => server.close().closeAllConnections(),
  };
  return warehouse;
}
