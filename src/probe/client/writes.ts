// What the probe can read from a client's request, without knowing the client's API.
import { isDeepStrictEqual } from "node:util";
import { tryParseJson } from "../../common/errors.ts";
import { messageIn } from "../answer.ts";
import type { Request } from "../http.ts";

/**
 * Every intent is a UUID with this in its middle, so that it can be told from a random key. Both
 * ends stay random, because a client may shorten an id.
 */
export const INTENT_MARK = "-1057-41e9-8000-";
const INTENT = new RegExp(`[0-9a-f]{8}${INTENT_MARK}[0-9a-f]{12}`, "g");

/** MCP's methods that only set up a session, or ask what the server has. */
const MCP_HANDSHAKE =
  /^(initialize|ping|server\/discover|logging\/setLevel|subscriptions\/listen|notifications\/.+|.+\/list)$/;

export function isWrite(request: Request): boolean {
  return !["GET", "HEAD", "OPTIONS"].includes(request.method) && !isHandshake(request);
}

/** MCP's traffic around a call, including the client's answer to a question. It has no effect. */
export function isHandshake({ method, headers, body }: Request): boolean {
  if (method !== "POST") return "mcp-session-id" in headers || "mcp-protocol-version" in headers;
  const message = messageIn(body);
  if (!message.jsonrpc) return false;
  return message.method === undefined || MCP_HANDSHAKE.test(String(message.method));
}

/** For the story: the JSON-RPC method if there is one, and otherwise the HTTP method. */
export function nameOf(request: Request): string {
  const { jsonrpc, method } = messageIn(request.body);
  return jsonrpc && /^[\w./-]{1,64}$/.test(String(method)) ? String(method) : request.method;
}

/** The intents that stand anywhere in the request: in its address, its headers or its body. */
export function intentsIn(request: Request): string[] {
  return textOf(request).toLowerCase().match(INTENT) ?? [];
}

/**
 * HTTP makes a PUT or a DELETE of one path safe to repeat. A path that holds the intent counts even
 * beside an Idempotency-Key, which a library may add by itself.
 */
export function isKeyedByPath({ method, url, headers }: Request): boolean {
  const holdsIntent = url.pathname.toLowerCase().includes(INTENT_MARK);
  return ["PUT", "DELETE"].includes(method) && (holdsIntent || !headers["idempotency-key"]);
}

export function keyOf(request: Request): string | undefined {
  if (isKeyedByPath(request)) return routeOf(request);
  return String(request.headers["idempotency-key"] ?? "") || undefined;
}

export function routeOf({ method, url }: Request): string {
  return `${method} ${url.pathname}`;
}

/** Whether one Idempotency-Key went to one path with two different bodies. */
export function hasChangedBody(writes: readonly Request[]): boolean {
  const firstBodies = new Map<string, unknown>();
  return writes.some((write) => {
    if (keyOf(write) === undefined || isKeyedByPath(write)) return false;
    const name = `${routeOf(write)} ${keyOf(write)}`;
    const body = parametersOf(write);
    if (!firstBodies.has(name)) firstBodies.set(name, body);
    return !isDeepStrictEqual(firstBodies.get(name), body);
  });
}

export function haveOneBody(writes: readonly Request[]): boolean {
  const [first, ...later] = writes.map(parametersOf);
  return later.every((body) => isDeepStrictEqual(first, body));
}

/** The body without what may differ between attempts, such as the order of its fields. */
function parametersOf({ headers, body }: Request): unknown {
  // Equal bodies can differ once they are compressed, so these are not compared.
  if (headers["content-encoding"]) return undefined;
  const [text, type] = [body.toString(), headers["content-type"] ?? ""];
  const json = tryParseJson(text);
  if (json !== undefined) return withoutCallIds(json);
  if (/x-www-form-urlencoded/i.test(type)) {
    const form = new URLSearchParams(text);
    form.sort();
    return form.toString();
  }
  const boundary = /boundary="?([^";]+)/i.exec(type)?.[1];
  return boundary ? text.split(boundary) : body;
}

/** JSON-RPC numbers each attempt in `id`, and MCP also does in `_meta`. */
function withoutCallIds(json: unknown): unknown {
  if (Array.isArray(json)) return json.map(withoutCallIds);
  const { jsonrpc, method, params } = Object(json);
  return jsonrpc ? { method, params: { ...params, _meta: undefined } } : json;
}

function textOf({ method, url, headers, body }: Request): string {
  return `${method} ${url.pathname}${url.search}\n${JSON.stringify(headers)}\n${body.toString("latin1")}`;
}
