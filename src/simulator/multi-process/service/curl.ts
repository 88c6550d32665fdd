// Real exchanges with the service, written down as a reader would type and see them.
import { exchange, type HttpRequest, type HttpResponse } from "./http.ts";

/** They describe the moment and the connection, not the answer. */
const LEFT_OUT = new Set(["date", "connection", "keep-alive", "content-length"]);

export interface Transcript {
  readonly status: number;
  /** The curl command that sends this request to the address in $WAREHOUSE. */
  readonly command: string;
  /** The response as `curl -i` prints it, without the headers about the date and the connection. */
  readonly response: string;
}

/** Sends the request. `beforeBody` runs when the service has its headers, and waits for the rest. */
export async function transcribe(
  port: number,
  request: HttpRequest,
  beforeBody?: () => Promise<unknown>,
): Promise<Transcript> {
  const response = beforeBody
    ? await exchangeSlowly(port, request, beforeBody)
    : await exchange(port, request);
  const status = Number(response.head.statusCode);
  return { status, command: commandFor(request), response: printed(response) };
}

function exchangeSlowly(
  port: number,
  request: HttpRequest,
  beforeBody: () => Promise<unknown>,
): Promise<HttpResponse> {
  const headers = { ...request.headers, Expect: "100-continue" };
  return exchange(port, { ...request, headers }, (outgoing) =>
    outgoing.on("continue", () =>
      beforeBody().then(
        () => outgoing.end(request.body),
        (error) => outgoing.destroy(error),
      ),
    ),
  );
}

function commandFor({ method, path, headers, body }: HttpRequest): string {
  const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
  const implied = body === undefined ? "GET" : "POST";
  const address = `"$WAREHOUSE${path.replace(/["$`\\]/g, "\\$&")}"`;
  return [
    `curl -i ${method === implied ? "" : `-X ${method} `}${address}`,
    ...Object.entries(headers).map((pair) => `-H ${quoted(pair.join(": "))}`),
    ...(body === undefined ? [] : [`-d ${quoted(body)}`]),
  ].join(" \\\n  ");
}

function printed({ head, body }: HttpResponse): string {
  const { httpVersion, statusCode, statusMessage, rawHeaders } = head;
  const headers = rawHeaders.flatMap((name, index) =>
    index % 2 === 1 || LEFT_OUT.has(name.toLowerCase()) ? [] : `${name}: ${rawHeaders[index + 1]}`,
  );
  const statusLine = `HTTP/${httpVersion} ${statusCode} ${statusMessage}`;
  return [statusLine, ...headers, "", body.trimEnd()].join("\n");
}
