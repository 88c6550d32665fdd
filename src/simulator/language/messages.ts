import { UsageError } from "../../common/errors.ts";

export type Json = string | number | boolean | null | readonly Json[] | JsonObject;
export interface JsonObject {
  readonly [name: string]: Json;
}

/** One thing that the user wants done, however many attempts it takes. */
export interface Intent {
  readonly id: string;
  readonly tenant: string;
  readonly key: string;
  readonly parameters: JsonObject;
  /** Among several intents: the handler that it is for, if not `reserve`. */
  readonly kind?: string;
  /** Among several intents: the id of one that is recorded before this one is submitted. */
  readonly after?: string;
}

export interface Request {
  /** The name of the receiver's handler. */
  readonly kind: string;
  readonly tenant: string;
  readonly key: string;
  readonly parameters: JsonObject;
  /** Copied into the effect so that the observer can count N. A receiver must not decide by it. */
  readonly intent: string;
  /** The requests that a batch holds. */
  readonly items?: readonly Request[];
}

/**
 * The built-in receivers answer `applied`, `deduplicated`, `mismatch` or `expired`, and to a
 * lookup `committed` or `absent`. A call that got no answer gives `unknown`, and a gateway or a
 * handler that failed gives `error`.
 */
export interface Reply {
  readonly status: string;
  readonly result?: string | null;
  /** The replies to the items of a batch. */
  readonly items?: readonly Reply[];
}

export const UNKNOWN: Reply = { status: "unknown" };
export const ERROR: Reply = { status: "error" };

export const defaultIntent: Intent = {
  id: "reserve42",
  tenant: "tenantA",
  key: "tenantA:reserve42",
  parameters: { part: "bearing", quantity: 1 },
};

export function checkRequest(request: Request): void {
  const wrong = (["kind", "tenant", "key", "parameters", "intent"] as const).find((field) => {
    const value = request?.[field];
    return value === null || typeof value !== (field === "parameters" ? "object" : "string");
  });
  if (!wrong) return;
  const problem = request?.[wrong] === undefined ? `no ${wrong}` : `a ${wrong} of the wrong type`;
  throw new UsageError(
    `This request has ${problem}. A request is { kind, tenant, key, parameters, intent }, ` +
      "where parameters is an object and the others are strings.",
  );
}

/** One request that carries several, for the receiver's handler `batch`. */
export function batchOf(items: readonly Request[]): Request {
  const all = (field: "tenant" | "key" | "intent"): string =>
    [...new Set(items.map((item) => item[field]))].join(", ");
  const [tenant, key, intent] = [all("tenant"), all("key"), all("intent")];
  return { kind: "batch", tenant, key, parameters: {}, intent, items };
}

/** As it would arrive over a network. */
export function copyOf<T>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}

/** JSON with sorted property names, so that equal parameters are equal text. */
export function canonicalJson(value: Json): string {
  return JSON.stringify(value, (_name, inner: Json) => {
    if (typeof inner !== "object" || inner === null || Array.isArray(inner)) return inner;
    return Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}
