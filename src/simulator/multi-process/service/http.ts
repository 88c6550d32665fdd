import { Agent, type ClientRequest, type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { LOOPBACK } from "../../../common/loopback.ts";

/** Not Node's global agent, which can be set to send even loopback requests to HTTP_PROXY. */
const agent = new Agent({ keepAlive: true, timeout: 5000 });

export interface HttpRequest {
  readonly method: string;
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string;
}

export interface HttpResponse {
  readonly head: IncomingMessage;
  readonly body: string;
}

/** One exchange with a port on loopback. `write` sends the body, by default at once. */
export async function exchange(
  port: number,
  { body, ...options }: HttpRequest,
  write: (outgoing: ClientRequest) => void = (outgoing) => outgoing.end(body),
): Promise<HttpResponse> {
  // Not fetch, whose start-up would double that of each short-lived process.
  const head = await new Promise<IncomingMessage>((resolve, reject) => {
    write(request({ ...options, host: LOOPBACK, port, agent }, resolve).on("error", reject));
  });
  return { head, body: await text(head) };
}
