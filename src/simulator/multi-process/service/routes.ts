import type { IncomingMessage } from "node:http";
import type { JsonObject, Reply, Request } from "../../language/messages.ts";
import { type Answer, Problem, policyOf } from "./contract.ts";
import {
  bodyOf,
  intentOf,
  keyInHeader,
  keyInQuery,
  parametersIn,
  tenantOf,
  urlOf,
} from "./read-request.ts";

/** What stands behind the HTTP service. */
export interface Backend {
  /** How long a receipt lives, or null if the receiver keeps none. */
  readonly receiptSeconds: number | null;
  /** Runs the receiver. With no reply, the connection is closed unanswered. */
  handle(request: Request): Promise<Reply | undefined>;
  storedParameters(tenant: string, key: string): Promise<JsonObject | undefined>;
}

const METHODS: Readonly<Record<string, readonly string[]>> = {
  "/": ["GET", "HEAD"],
  "/reservations": ["POST"],
  "/receipts": ["GET", "HEAD"],
};

export class Routes {
  /** In memory only: a claim in the database would outlive a crash, and block its key for good. */
  private readonly running = new Set<string>();

  constructor(private readonly backend: Backend) {}

  async answer(http: IncomingMessage): Promise<Answer | undefined> {
    const url = urlOf(http);
    const { method = "" } = http;
    const allowed = METHODS[url.pathname];
    if (!allowed) throw new Problem("no-such-path", `Try ${Object.keys(METHODS).join(", ")}.`);
    if (!allowed.includes(method)) {
      throw new Problem("wrong-method", `Use ${allowed[0]}.`, { Allow: allowed.join(", ") });
    }
    if (url.pathname === "/") return { status: 200, body: policyOf(this.backend.receiptSeconds) };
    const reply = await (method === "POST" ? this.reserve(http) : this.lookUp(http, url));
    return reply && answerTo(reply);
  }

  private async reserve(http: IncomingMessage): Promise<Reply | undefined> {
    const tenant = tenantOf(http);
    const key = keyInHeader(http);
    const intent = intentOf(http, key);
    const id = this.checkNotRunning(tenant, key);
    // A warehouse that does not deduplicate must ignore keys altogether.
    if (this.backend.receiptSeconds !== null) this.running.add(id);
    try {
      const parameters = parametersIn(await bodyOf(http));
      return await this.backend.handle({ kind: "reserve", tenant, key, parameters, intent });
    } finally {
      this.running.delete(id);
    }
  }

  private async lookUp(http: IncomingMessage, url: URL): Promise<Reply | undefined> {
    const tenant = tenantOf(http);
    if (this.backend.receiptSeconds === null) {
      throw new Problem("no-lookup", "It cannot tell whether a request has been applied.");
    }
    const key = keyInQuery(url);
    this.checkNotRunning(tenant, key);
    const given = url.searchParams.get("parameters");
    // A caller that names no parameters asks about whichever the receipt has.
    const parameters =
      given === null ? await this.backend.storedParameters(tenant, key) : parametersIn(given);
    if (!parameters) return { status: "absent" };
    const intent = intentOf(http, key);
    return this.backend.handle({ kind: "lookup", tenant, key, parameters, intent });
  }

  private checkNotRunning(tenant: string, key: string): string {
    const id = JSON.stringify([tenant, key]);
    if (!this.running.has(id)) return id;
    throw new Problem("in-progress", "Its outcome is unknown. Ask again, unchanged.");
  }
}

function answerTo({ status, result }: Reply): Answer {
  const body = { reservation: result ?? null };
  switch (status) {
    case "applied":
      return { status: 201, body };
    case "deduplicated":
      return { status: 201, headers: { "Idempotent-Replayed": "true" }, body };
    case "committed":
      return { status: 200, body };
    case "absent":
      throw new Problem("no-receipt", "Never applied, not yet applied, or applied and expired.");
    case "mismatch":
      throw new Problem("key-reused", "Another intent needs another key.");
    case "expired":
      throw new Problem("epoch-closed", "It may or may not have been applied.");
    default:
      throw new Error(`The receiver's reply is ${status}.`);
  }
}
