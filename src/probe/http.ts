import { request as httpRequest, type IncomingHttpHeaders, STATUS_CODES } from "node:http";
import { tryParseJson } from "../common/errors.ts";
import { cannotMeasure } from "./cannot-measure.ts";
import type { Limits } from "./limits.ts";
import { connectTo } from "./loopback.ts";

const MAX_ANSWER_BYTES = 16_000_000;

export interface Request {
  readonly url: URL;
  readonly method: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

export interface Answer {
  readonly status: number;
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
export function send({ url, method, headers, body }: Request, limits: Limits): Exchange {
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
    request.on("response", (response) => {
      const chunks: Buffer[] = [];
      response.on("data", (chunk: Buffer) => {
        chunks.push(chunk);
        if (response.socket.bytesRead > MAX_ANSWER_BYTES) {
          reject(cannotMeasure(`An answer was over the limit of ${MAX_ANSWER_BYTES / 1e6} MB.`));
          hangUp();
        }
      });
      response.on("close", () => {
        const { statusCode: status = 0, headers, complete } = response;
        resolve(complete ? { status, headers, body: Buffer.concat(chunks) } : undefined);
      });
    });
  }).finally(() => {
    clearTimeout(timer);
    limits.signal.removeEventListener("abort", hangUp);
  });
  const sent = Promise.race([
    new Promise((resolve) => request.end(body, () => resolve(undefined))),
    answer.catch(() => {}),
  ]);
  return { sent, answer, hangUp };
}

/**
 * A "conflict" may mean "still in progress" or "refused for good". Only a later retry shows which.
 */
export type Meaning = "success" | "refusal" | "conflict" | "unknown";

export function meaningOf(answer: Answer | undefined): Meaning {
  if (!answer || answer.status >= 500 || [408, 425, 429].includes(answer.status)) return "unknown";
  if (answer.status === 409 || hasErrorInBody(answer)) return "conflict";
  return answer.status < 300 ? "success" : "refusal";
}

/** Only the status, because the rest may hold a credential. */
export function describeAnswer(answer: Answer | undefined): string {
  if (!answer) return "no answer";
  const status = `${answer.status} ${STATUS_CODES[answer.status] ?? ""}`.trim();
  return hasErrorInBody(answer) ? `${status} with an error in its body` : status;
}

/** JSON-RPC, MCP and GraphQL send their errors with status 200, as JSON or in a stream of events. */
function hasErrorInBody({ status, body }: Answer): boolean {
  const text = body.toString();
  return [text, ...(text.match(/(?<=^data:).*/gm) ?? [])].some((json) => {
    const { jsonrpc, error, result, errors } = Object(tryParseJson(json));
    if (jsonrpc) return Boolean(error || result?.isError);
    return status === 200 && Array.isArray(errors) && errors.length > 0;
  });
}
