import { request as httpRequest, type IncomingHttpHeaders } from "node:http";
import { type Answer, type OnPart, readAnswer } from "./answer.ts";
import { cannotMeasure } from "./cannot-measure.ts";
import type { Limits } from "./limits.ts";
import { connectTo } from "./loopback.ts";

export interface Request {
  readonly url: URL;
  readonly method: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

export interface Exchange {
  /** Resolves when the whole request has left, or never will. */
  readonly sent: Promise<unknown>;
  /** Undefined if no whole answer came in time. It rejects if nothing listens. */
  readonly answer: Promise<Answer | undefined>;
  hangUp(): void;
}

/** One request on a connection of its own, with no retry and no redirect. */
export function send(
  { url, method, headers, body }: Request,
  limits: Limits,
  onPart?: OnPart,
): Exchange {
  limits.signal.throwIfAborted();
  const request = httpRequest(url, {
    method,
    headers: { ...headers, "content-length": body.length, connection: "close" },
    createConnection: () => connectTo(url),
  });
  const hangUp = (): void => void request.destroy();
  const timer = setTimeout(hangUp, limits.timeoutMs);
  limits.signal.addEventListener("abort", hangUp);
  const answer = new Promise<Answer | undefined>((resolve, reject) => {
    request.on("error", ({ code }: NodeJS.ErrnoException) => {
      if (limits.signal.aborted) reject(limits.signal.reason);
      else if (code === "ECONNREFUSED") reject(cannotMeasure("Nothing is listening at --url."));
      else resolve(undefined);
    });
    request.on("upgrade", (_response, socket) => resolve(void socket.destroy()));
    request.on("response", (response) => resolve(readAnswer(response, body, onPart)));
  }).finally(() => {
    clearTimeout(timer);
    limits.signal.removeEventListener("abort", hangUp);
    hangUp();
  });
  const sent = Promise.race([
    new Promise((resolve) => request.end(body, () => resolve(undefined))),
    answer.catch(() => {}),
  ]);
  return { sent, answer, hangUp };
}
