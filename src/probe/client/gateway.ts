// What the client talks to: a server that passes its requests on, or causes a fault in one.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { attempt } from "../../common/errors.ts";
import { LOOPBACK } from "../../common/loopback.ts";
import type { Answer, Head } from "../answer.ts";
import type { Request } from "../http.ts";
import { isLoopback } from "../loopback.ts";
import { demand } from "../options.ts";

/** The client's end of one request. */
export interface Caller {
  /** Resolves when the client has hung up, or has its whole answer. */
  readonly gone: Promise<unknown>;
  /** Takes the next part of an answer. It is kept back until a call with `isDue`. */
  pass(head: Head, bytes: Buffer, isDue: boolean): void;
}

/** What the client gets. Without one, the connection is cut. */
export type Reply = (Answer & { readonly isCutShort?: boolean }) | undefined;
export type Handler = (request: Request, caller: Caller) => Promise<Reply>;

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
  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<unknown> {
    // A client that dies while it sends has sent nothing.
    const body = await buffer(incoming).catch(() => undefined);
    if (!body) return response.destroy();
    const keptBack: Buffer[] = [];
    let passedHead: Head | undefined;
    let passedBytes = 0;
    const pass: Caller["pass"] = (head, bytes, isDue) => {
      keptBack.push(bytes);
      if (!isDue) return;
      if (!passedHead) response.writeHead(head.status, headersFor(head)).flushHeaders();
      passedHead = head;
      const due = Buffer.concat(keptBack.splice(0));
      passedBytes += due.length;
      response.write(due);
    };
    const gone = new Promise((resolve) => response.on("close", resolve));
    const reply = await gateway.handler(requestTo(endpoint, incoming, body), { gone, pass });
    // Once an answer has begun, no other can take its place.
    if (!reply || (passedHead && passedHead.headers !== reply.headers)) return response.destroy();
    if (!passedHead) response.writeHead(reply.status, headersFor(reply));
    const rest = reply.body.subarray(passedBytes);
    if (!reply.isCutShort) return response.end(rest);
    response.flushHeaders();
    return response.write(rest.subarray(0, rest.length >> 1), () => response.socket?.end());
  }

  /** A redirect must not lead the client round the probe, where no fault would reach it. */
  function headersFor({ status, headers }: Head): Head["headers"] {
    const target = attempt(() => new URL(headers.location ?? ""));
    if (target && isLoopback(target.hostname) && target.port === endpoint.port) {
      return { ...endToEnd(headers), location: origin + target.pathname + target.search };
    }
    demand(
      !target || ![307, 308].includes(status),
      "The endpoint redirects the client to another server. Give that server as --url.",
    );
    return endToEnd(headers);
  }

  const server = createServer((incoming, response) => serve(incoming, response).catch(fail));
  await once(server.listen(0, LOOPBACK), "listening");
  const origin = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
  const gateway: Gateway = {
    url: origin + `${endpoint.pathname}${endpoint.search}`.replace(/^\/$/, ""),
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
  // The client may accept a compression that the probe cannot read.
  const { "accept-encoding": _accepted, ...headers } = endToEnd(incoming.headers);
  return { url, method: incoming.method ?? "", headers, body };
}

function endToEnd(headers: Head["headers"]): Head["headers"] {
  const perConnection = /^(host|connection|keep-alive|transfer-encoding|trailer|expect|upgrade)$/;
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !perConnection.test(name)));
}

export function jsonAnswer(status: number, body: object): Answer {
  const headers = { "content-type": "application/json" };
  return { status, headers, body: Buffer.from(JSON.stringify(body)) };
}

export function errorAnswer(status: number, message: string): Answer {
  return jsonAnswer(status, { error: { message } });
}
