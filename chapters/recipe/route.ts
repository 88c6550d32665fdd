import type { IncomingMessage } from "node:http";
import type { Pool } from "pg";
import { type Answer, brokenRule } from "./common.ts";
import { reserve } from "./receiver.ts";

// Put your own authentication here. A tenant is an account and never
// a token, because a retry may come with a newer token.
const tenants = new Map([
  ["Bearer test-a", "a"],
  ["Bearer test-b", "b"],
]);
const KEY_RULE =
  "a key is 1 to 255 characters: no space, comma, quote or backslash";
const fail = (status: number, error: string) => ({
  status,
  body: { error },
});

export async function route(
  pool: Pool,
  request: IncomingMessage,
): Promise<Answer> {
  const { method, url, headers } = request;
  if (method !== "POST" || url !== "/reservations")
    return fail(404, "the only route is POST /reservations");
  const tenant = tenants.get(headers.authorization ?? "");
  if (!tenant) return fail(401, "unknown token");
  // The standard puts a key in quotes, and most clients do not.
  const header = String(headers["idempotency-key"] ?? "");
  const key = /^("?)([^\s",\\]{1,255})\1$/.exec(header)?.[2];
  if (!key) return fail(400, KEY_RULE);
  try {
    let text = "";
    const chunks = request.iterator({ destroyOnReturn: false });
    for await (const chunk of chunks) {
      text += chunk;
      if (text.length > 10_000) break;
    }
    request.resume(); // Discard the rest, to free the connection.
    if (text.length > 10_000) return fail(413, "the body is too big");
    const line = JSON.parse(text);
    const rule = brokenRule(line);
    if (rule) return fail(400, rule);
    return await reserve(pool, tenant, key, line);
  } catch (error) {
    if (error instanceof SyntaxError) return fail(400, "invalid JSON");
    console.error(error);
    return fail(500, "try again with the same key");
  }
}
