// From an HTTP request to the values that a receiver takes, or to a Problem.

import type { IncomingMessage } from "node:http";
import { parseItem } from "structured-headers";
import { attempt, tryParseJson } from "../../../common/errors.ts";
import { LOOPBACK } from "../../../common/loopback.ts";
import type { JsonObject } from "../../language/messages.ts";
import { MAX_BODY_BYTES, MAX_KEY_CHARACTERS, Problem, TOKEN_PREFIX } from "./contract.ts";

const TOKEN = new RegExp(`^${TOKEN_PREFIX}([\\w-]{1,64})$`);
const KEY = new RegExp(`^[ -~]{1,${MAX_KEY_CHARACTERS}}$`);

export function urlOf({ headers, url = "" }: IncomingMessage): URL {
  // A web page can point its own name at 127.0.0.1, but cannot change the name in this header.
  const name = headers.host?.replace(/:\d+$/, "").toLowerCase();
  if (name !== LOOPBACK && name !== "localhost") {
    throw new Problem("wrong-host", `The Host header must name ${LOOPBACK} or localhost.`);
  }
  if (!url.startsWith("/")) throw new Problem("malformed-request", "A path starts with a slash.");
  return new URL(`http://${name}${url}`);
}

export function tenantOf({ headers }: IncomingMessage): string {
  const token = /^bearer +(.*)$/i.exec(headers.authorization ?? "")?.[1];
  const tenant = TOKEN.exec(token ?? "")?.[1];
  if (tenant) return tenant;
  throw new Problem(
    "unauthorised",
    `Send Authorization: Bearer ${TOKEN_PREFIX}<tenant>, with up to 64 letters, digits, - or _.`,
    { "WWW-Authenticate": "Bearer" },
  );
}

/** The IETF draft puts a key in double quotes, and most clients, such as Stripe's, send it bare. */
export function keyInHeader({ headersDistinct }: IncomingMessage): string {
  const [header, ...more] = headersDistinct["idempotency-key"] ?? [];
  if (header === undefined) {
    throw new Problem("key-missing", "Send one key for each intent, the same on every attempt.");
  }
  const key = header.startsWith('"') ? unquoted(header) : header;
  if (key !== undefined && more.length === 0) return checkedKey(key);
  throw new Problem("key-invalid", "Send one key, either bare or in a pair of double quotes.");
}

export function keyInQuery({ searchParams }: URL): string {
  const key = searchParams.get("key");
  if (key === null) throw new Problem("key-missing", "Name the key: /receipts?key=reserve42.");
  return checkedKey(unquoted(key) ?? key);
}

/** The text of a string in double quotes (RFC 9651), or nothing if it is not one. */
function unquoted(written: string): string | undefined {
  return written.startsWith('"') ? attempt(() => parseItem(written)[0] as string) : undefined;
}

function checkedKey(key: string): string {
  if (KEY.test(key)) return key;
  throw new Problem(
    "key-invalid",
    `A key has 1 to ${MAX_KEY_CHARACTERS} printable ASCII characters.`,
  );
}

/** Only the observer reads it, to count N where an intent has had several keys. */
export function intentOf({ headers }: IncomingMessage, key: string): string {
  const intent = String(headers["intent-id"] ?? key);
  if (KEY.test(intent)) return intent;
  throw new Problem("malformed-request", "Intent-Id has the same limits as a key.");
}

export async function bodyOf(request: IncomingMessage): Promise<string> {
  if (!/^application\/json *(;|$)/i.test(request.headers["content-type"] ?? "")) {
    throw new Problem("not-json", "Send Content-Type: application/json.");
  }
  const checkSize = (bytes: number): void => {
    if (bytes <= MAX_BODY_BYTES) return;
    const detail = `A body has at most ${MAX_BODY_BYTES} bytes.`;
    throw new Problem("body-too-large", detail, { Connection: "close" });
  };
  checkSize(Number(request.headers["content-length"] ?? 0));
  let body = Buffer.alloc(0);
  // Destroying the request here would close the socket before the error is sent.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    checkSize(body.length + chunk.length);
    body = Buffer.concat([body, chunk]);
  }
  const text = attempt(() => new TextDecoder("utf-8", { fatal: true }).decode(body));
  if (text === undefined) throw new Problem("parameters-invalid", "The body is not UTF-8.");
  return text;
}

export function parametersIn(json: string): JsonObject {
  const { part, quantity, ...others } = Object(tryParseJson(json));
  const isPart = typeof part === "string" && part !== "";
  const isQuantity = Number.isSafeInteger(quantity) && quantity > 0;
  if (isPart && isQuantity && Object.keys(others).length === 0) return { part, quantity };
  throw new Problem(
    "parameters-invalid",
    "Send a JSON object with a part (text), a quantity (a whole number from 1) and nothing else.",
  );
}
