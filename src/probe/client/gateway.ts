// What the client talks to: a server that passes its requests on, or causes a fault in one.
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { LOOPBACK } from "../../common/loopback.ts";
import type { Answer, Request } from "../http.ts";

/** Without an answer, the connection is cut. */
export type Handler = (request: Request) => Promise<Answer | undefined>;

export interface Gateway {
  /** The endpoint's path and query, at the gateway's address. */
  readonly url: string;
  handler: Handler;
  close(): void;
}

/** `fail` is called with a handler's error. */
export async function startGateway(
  endpoint: URL,
  fail: (error: unknown) => void,
): Promise<Gateway> {
  const server = createServer(async (incoming, response) => {
    // A client that dies while it sends has sent nothing.
    const body = await buffer(incoming).catch(() => undefined);
    const answer = body && (await gateway.handler(requestTo(endpoint, incoming, body)).catch(fail));
    if (!answer) return void response.destroy();
    response.writeHead(answer.status, endToEnd(answer.headers)).end(answer.body);
  });
  await once(server.listen(0, LOOPBACK), "listening");
  const { port } = server.address() as AddressInfo;
  const path = `${endpoint.pathname}${endpoint.search}`.replace(/^\/$/, "");
  const gateway: Gateway = {
    url: `http://${LOOPBACK}:${port}${path}`,
    handler: async () => undefined,
    close: () => server.close().closeAllConnections(),
  };
  return gateway;
}

/** The client chooses the path and the query, and never the host. */
function requestTo(endpoint: URL, incoming: IncomingMessage, body: Buffer): Request {
  const url = new URL(endpoint);
  const [path = "", ...query] = (incoming.url ?? "").split("?");
  url.pathname = path;
  url.search = query.join("?");
  return { url, method: incoming.method ?? "", headers: endToEnd(incoming.headers), body };
}

function endToEnd(headers: Answer["headers"]): Answer["headers"] {
  const perConnection = /^(host|connection|keep-alive|transfer-encoding|trailer|expect|upgrade)$/;
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !perConnection.test(name)));
}

export function jsonAnswer(status: number, body: object): Answer {
  const headers = { "content-type": "application/json" };
  return { status, headers, body: Buffer.from(JSON.stringify(body)) };
}
