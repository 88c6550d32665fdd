// Sends a request's body as the arguments of an MCP tool, over the Streamable HTTP transport.
import { type Answer, isSuccess } from "../answer.ts";
import { type Exchange, type Request, send } from "../http.ts";
import type { Limits } from "../limits.ts";

/** The first revision with no handshake and no sessions, and the last one with them. */
const MODERN = "2026-07-28";
const LEGACY = "2025-11-25";

const clientInfo = { name: "lost-reply-probe", version: "1" };
const _meta = {
  "io.modelcontextprotocol/protocolVersion": MODERN,
  "io.modelcontextprotocol/clientInfo": clientInfo,
  "io.modelcontextprotocol/clientCapabilities": {},
};

type Headers = Request["headers"];

export function mcpSender(tool: string, limits: Limits): (request: Request) => Exchange {
  let lastId = 0;
  let isModern: boolean | undefined;

  /** `params` is JSON text, so that the user's arguments go out as they were written. */
  function post(request: Request, method: string, params: string, more: Headers = {}): Exchange {
    const id = method.startsWith("notifications/") ? "" : `"id":${++lastId},`;
    const body = Buffer.from(`{"jsonrpc":"2.0",${id}"method":"${method}","params":${params}}`);
    const accept = "application/json, text/event-stream";
    const headers = { "content-type": "application/json", accept, ...request.headers, ...more };
    return send({ ...request, headers, body }, limits);
  }

  function modernHeaders(method: string): Headers {
    return { "mcp-protocol-version": MODERN, "mcp-method": method };
  }

  async function call(request: Request): Promise<Exchange> {
    // The key belongs to the call. A middleware would take the handshake for its first use.
    const { "idempotency-key": _key, ...headers } = request.headers;
    const ask = (method: string, params: object, more?: Headers): Promise<Answer | undefined> =>
      post({ ...request, headers }, method, JSON.stringify(params), more).answer;
    const params = `"name":${JSON.stringify(tool)},"arguments":${request.body.toString() || "{}"}`;
    if (isModern === undefined) {
      const found = await ask("server/discover", { _meta }, modernHeaders("server/discover"));
      if (Object(found?.result).supportedVersions?.includes(MODERN)) isModern = true;
    }
    if (isModern) {
      const more = { ...modernHeaders("tools/call"), "mcp-name": tool };
      return post(request, "tools/call", `{${params},"_meta":${JSON.stringify(_meta)}}`, more);
    }
    // Each call has a session of its own, as the retry of a caller that was restarted has.
    const hello = await ask("initialize", {
      protocolVersion: LEGACY,
      capabilities: {},
      clientInfo,
    });
    if (!isSuccess(hello)) return answeredWith(hello);
    isModern = false;
    const id = hello?.headers["mcp-session-id"];
    const session = {
      "mcp-protocol-version": encodeURIComponent(Object(hello?.result).protocolVersion),
      ...(id && { "mcp-session-id": id }),
    };
    const ready = await ask("notifications/initialized", {}, session);
    if (!isSuccess(ready)) return answeredWith(ready);
    return post(request, "tools/call", `{${params}}`, session);
  }

  return (request) => {
    const exchange = call(request);
    const ignore = (): void => {};
    return {
      sent: exchange.then(({ sent }) => sent, ignore),
      answer: exchange.then(({ answer }) => answer),
      hangUp: () => void exchange.then(({ hangUp }) => hangUp(), ignore),
    };
  };
}

/** A handshake that fails is the failure of the call. */
function answeredWith(answer: Answer | undefined): Exchange {
  return { sent: Promise.resolve(), answer: Promise.resolve(answer), hangUp() {} };
}
