// A sender's requests as HTTP, and the service's answers as replies.
import { serializeItem } from "structured-headers";
import { canonicalJson, type Reply, type Request, UNKNOWN } from "../../language/messages.ts";
import { problemType, TOKEN_PREFIX } from "./contract.ts";
import { exchange, type HttpRequest, type HttpResponse } from "./http.ts";

const REPLIES: ReadonlyMap<unknown, Reply> = new Map([
  [problemType("no-receipt"), { status: "absent" }],
  [problemType("key-reused"), { status: "mismatch" }],
  [problemType("epoch-closed"), { status: "expired" }],
  [problemType("in-progress"), UNKNOWN],
]);

export interface Call {
  /** The HTTP status, or the system's code for a connection that failed. */
  readonly wire: number | string;
  /** Missing when the warehouse gave no answer. */
  readonly reply?: Reply;
}

export async function callWarehouse(port: number, request: Request): Promise<Call> {
  const response = await exchange(port, httpRequestOf(request)).catch(
    (error: NodeJS.ErrnoException) => {
      if (!/^E[A-Z]+$/.test(error.code ?? "")) throw error;
      return String(error.code);
    },
  );
  if (typeof response === "string") return { wire: response };
  const status = Number(response.head.statusCode);
  return { wire: status, reply: status < 500 ? replyIn(response) : undefined };
}

function httpRequestOf({ kind, tenant, key, parameters, intent }: Request): HttpRequest {
  const headers = { Authorization: `Bearer ${TOKEN_PREFIX}${tenant}`, "Intent-Id": intent };
  const body = canonicalJson(parameters);
  if (kind === "lookup") {
    const query = new URLSearchParams({ key: serializeItem(key), parameters: body });
    return { method: "GET", path: `/receipts?${query}`, headers };
  }
  return {
    method: "POST",
    path: "/reservations",
    headers: {
      ...headers,
      "Content-Type": "application/json",
      "Idempotency-Key": serializeItem(key),
    },
    body,
  };
}

function replyIn({ head, body }: HttpResponse): Reply {
  const { reservation: result, type, detail } = JSON.parse(body);
  if (head.statusCode === 200) return { status: "committed", result };
  if (head.statusCode === 201) {
    return { status: head.headers["idempotent-replayed"] ? "deduplicated" : "applied", result };
  }
  const reply = REPLIES.get(type);
  if (reply) return reply;
  throw new Error(`The warehouse refused the request with ${head.statusCode}: ${detail}`);
}
