import { once } from "node:events";
import {
  createServer,
  type IncomingMessage,
  type Server,
  type ServerResponse,
  STATUS_CODES,
} from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { UsageError } from "../../../common/errors.ts";
import { LOOPBACK } from "../../../common/loopback.ts";
import { type Answer, Problem, REQUEST_TIMEOUT_SECONDS } from "./contract.ts";
import { type Backend, Routes } from "./routes.ts";

/** RFC 9110 renamed these two. The report prints them, so they must not depend on Node's version. */
const REASONS: typeof STATUS_CODES = {
  ...STATUS_CODES,
  413: "Content Too Large",
  422: "Unprocessable Content",
};

export interface Listener {
  readonly port: number;
  close(): Promise<void>;
}

/** `onError` gets each failure of the backend. The client is told that the outcome is unknown. */
export function startService(
  backend: Backend,
  port: number,
  onError: (error: unknown) => void,
): Promise<Listener> {
  const routes = new Routes(backend);
  const respond = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const answer = await routes.answer(request).catch((error: unknown) => {
      if (error instanceof Problem) return error.answer;
      // The caller hung up in the middle of its request.
      if (error === request.errored) return undefined;
      onError(error);
      return new Problem("outcome-unknown", "Send the request again, with the same key.").answer;
    });
    if (answer) send(response, answer);
    else request.socket.destroy();
  };
  const server = createServer(
    {
      requestTimeout: REQUEST_TIMEOUT_SECONDS * 1000,
      connectionsCheckingInterval: 1000,
      // Node's own refusal has no problem details.
      requireHostHeader: false,
    },
    respond,
  );
  server.on("clientError", (error, socket) => refuse(socket, problemOf(error)));
  server.on("connect", (_request, socket) =>
    refuse(
      socket,
      new Problem("malformed-request", "CONNECT is not supported: this service is not a proxy."),
    ),
  );
  server.on("checkExpectation", (_request, response) =>
    send(response, new Problem("expectation-failed", "Only 100-continue is understood.").answer),
  );
  return listen(server, port);
}

/** Port 0 takes any free port. */
export async function listen(server: Server, port: number): Promise<Listener> {
  await once(server.listen(port, LOOPBACK), "listening").catch(({ code }) => {
    const reason = code === "EADDRINUSE" ? "it is in use" : code;
    throw new UsageError(`Cannot listen on port ${port}: ${reason}. Choose another with --port.`);
  });
  return {
    port: (server.address() as AddressInfo).port,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function encode({ headers, body }: Answer): { headers: Record<string, string>; text: string } {
  const text = `${JSON.stringify(body, null, 2)}\n`;
  const length = String(Buffer.byteLength(text));
  return {
    headers: { "Content-Type": "application/json", ...headers, "Content-Length": length },
    text,
  };
}

function send(response: ServerResponse, answer: Answer): void {
  const { headers, text } = encode(answer);
  response.writeHead(answer.status, REASONS[answer.status], headers).end(text);
}

/** When Node cannot parse a request, there is no response object, so this writes to the socket. */
function refuse(socket: Duplex, { answer }: Problem): void {
  const { headers, text } = encode(answer);
  const lines = Object.entries({ ...headers, Connection: "close" }).map((pair) => pair.join(": "));
  const head = [`HTTP/1.1 ${answer.status} ${REASONS[answer.status]}`, ...lines].join("\r\n");
  socket.on("error", () => socket.destroy());
  socket.end(`${head}\r\n\r\n${text}`, () => socket.destroy());
}

function problemOf({ code }: NodeJS.ErrnoException): Problem {
  if (code === "HPE_HEADER_OVERFLOW") return new Problem("headers-too-large", "Send fewer bytes.");
  if (code === "ERR_HTTP_REQUEST_TIMEOUT") {
    return new Problem("too-slow", `Send all of it within ${REQUEST_TIMEOUT_SECONDS} seconds.`);
  }
  return new Problem("malformed-request", "This is not well-formed HTTP/1.1.");
}
