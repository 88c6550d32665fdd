import type { IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import type { Pool } from "pg";
import { type Answer, reserve } from "./receiver.ts";

// Put your own authentication here. A tenant is an account and never
// a token, because a retry may come with a newer token.
const tenants = new Map([
  ["Bearer test-a", "a"],
  ["Bearer test-b", "b"],
]);

export async function route(
  pool: Pool,
  request: IncomingMessage,
): Promise<Answer> {
  const tenant = tenants.get(request.headers.authorization ?? "");
  if (!tenant) return { status: 401, body: {} };
  const key = request.headers["idempotency-key"];
  const body = await json(request).catch(() => undefined);
  return reserve(pool, tenant, key, body).catch((error) => {
    console.error(error);
    return { status: 500, body: {} };
  });
}
