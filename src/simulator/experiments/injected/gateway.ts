import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import deferred from "p-defer";
import type { HttpRequest } from "../../multi-process/service/http.ts";
import { type Listener, listen } from "../../multi-process/service/server.ts";

export interface Gateway extends Listener {
  readonly held: Promise<HttpRequest>;
}

/** A proxy that tells its caller "504 Gateway Timeout", and still has the request to pass on. */
export async function startGateway(): Promise<Gateway> {
  const held = deferred<HttpRequest>();
  const server = createServer((request, response) => {
    const { method = "", url: path = "" } = request;
    const headers = request.headers as HttpRequest["headers"];
    text(request).then(
      (body) => {
        held.resolve({ method, path, headers, body });
        response.writeHead(504).end();
      },
      () => response.destroy(),
    );
  });
  return { ...(await listen(server, 0)), held: held.promise };
}
