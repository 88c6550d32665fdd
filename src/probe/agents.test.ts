// The examples in docs/examples, and MCP's other forms.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import * as modern from "@modelcontextprotocol/server";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { temporaryFolder } from "../common/processes/janitor.ts";
import { probe } from "./index.ts";
import { findings, outcomes } from "./testing/endpoints.ts";
import { program } from "./testing/stores.ts";

const PASS = "no violation seen";
const example = (name, words) => program(`../../../docs/examples/${name}.js`, words);
const charged = { content: [{ type: "text", text: "charged" }] };

function mcpServer({ onTestFinished }, flags = "") {
  const folder = temporaryFolder();
  onTestFinished(folder.remove);
  return {
    url: "http://127.0.0.1:{port}/mcp",
    server: example("mcp-server", `'${join(folder.path, "db")}' ${flags}`),
    count: async ({ port }) => (await fetch(`http://127.0.0.1:${port}/count`)).text(),
  };
}

async function listen({ onTestFinished }, handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}/mcp`;
}

const call = { mcp: "charge", data: '{"key":"{key}"}' };

describe.concurrent("an MCP server", () => {
  test.for([
    ["", PASS],
    ["--sessions", PASS],
    ["--faulty", "duplicate"],
    ["--faulty --sessions", "duplicate"],
  ])("of the official SDK, with %j, after a restart: %s", async ([flags, outcome], context) => {
    const result = await probe({ ...mcpServer(context, flags), ...call, only: "restart" });
    expect(outcomes(result).restart).toBe(outcome);
  });

  test.for([
    [(key) => key, PASS],
    [() => Symbol(), "duplicate"],
  ])("that speaks only revision 2026-07-28 (%#)", async ([receiptOf, outcome], context) => {
    const charges = new Set();
    const newServer = () => {
      const server = new modern.McpServer({ name: "shop", version: "1" });
      const inputSchema = z.object({ key: z.string() });
      server.registerTool(
        "charge",
        { inputSchema },
        ({ key }) => charges.add(receiptOf(key)) && charged,
      );
      return server;
    };
    const handler = modern.createMcpHandler(newServer, { legacy: "reject" });
    const url = await listen(context, async (request, response) => {
      const { method, headers } = request;
      const answer = await handler.fetch(
        new Request(url, { method, headers, body: await text(request) }),
      );
      response
        .writeHead(answer.status, Object.fromEntries(answer.headers))
        .end(await answer.text());
    });
    const result = await probe({ url, count: () => charges.size, ...call, only: "repeat" });
    expect(outcomes(result).repeat).toBe(outcome);
  });

  test("without that tool cannot be measured", async (context) => {
    const options = { ...mcpServer(context), ...call, mcp: "refund" };
    await expect(probe(options)).rejects.toThrow("with an error in its body");
  });
});

describe.concurrent("an MCP client of the official SDK", () => {
  test.for([
    [true, PASS],
    [false, "lost"],
  ])("that looks at isError (%s): %s", async ([looks, outcome], context) => {
    async function client({ url, intent }) {
      const buyer = new Client({ name: "buyer", version: "1" });
      await buyer.connect(new StreamableHTTPClientTransport(new URL(url)));
      const charge = { name: "charge", arguments: { key: intent } };
      const { isError } = await buyer.callTool(charge).finally(() => buyer.close());
      if (looks && isError) throw new Error("failed");
    }
    const result = await probe({ ...mcpServer(context), client, only: "outage" });
    expect(outcomes(result).outage).toBe(outcome);
  });

  test.for([
    ["", "lost-reply", PASS],
    ["", "timeout", PASS],
    ["--faulty", "lost-reply", "duplicate"],
    ["--faulty", "cut-body", "duplicate"],
  ])("with %j under %s: %s", async ([flags, only, outcome], context) => {
    const client = example("mcp-client", flags);
    const { trials } = await probe({ ...mcpServer(context, "--sessions"), client, only });
    expect(trials[1].outcome).toBe(outcome);
    expect(trials[1].note).toBeUndefined();
    expect(trials[1].story[0]).toMatch(/^tools\/call with/);
  });

  test.for([
    ["lost-reply", (intent) => intent, {}],
    ["lost-reply", () => crypto.randomUUID(), { "lost-reply": "duplicate" }],
    ["cut-body", (intent) => intent, {}],
  ])("gets the question of a tool under %s (%#)", async ([only, keyOf, expected], context) => {
    const charges = new Set();
    const sessions = new Map();
    const url = await listen(context, async (request, response) => {
      let transport = sessions.get(request.headers["mcp-session-id"]);
      if (!transport) {
        const server = new McpServer({ name: "shop", version: "1" });
        server.registerTool(
          "charge",
          { inputSchema: { key: z.string() } },
          async ({ key }, { requestId }) => {
            const question = {
              message: "Pay?",
              requestedSchema: { type: "object", properties: {} },
            };
            await server.server.elicitInput(question, { relatedRequestId: requestId });
            return charges.add(key) && charged;
          },
        );
        transport = new StreamableHTTPServerTransport({
          sessionIdGenerator: () => crypto.randomUUID(),
          onsessioninitialized: (id) => void sessions.set(id, transport),
        });
        await server.connect(transport);
      }
      await transport.handleRequest(request, response);
    });
    async function client({ url, intent, signal }) {
      const buyer = new Client(
        { name: "buyer", version: "1" },
        { capabilities: { elicitation: {} } },
      );
      buyer.setRequestHandler(ElicitRequestSchema, () => ({ action: "accept", content: {} }));
      await buyer.connect(new StreamableHTTPClientTransport(new URL(url)));
      // In cut-body it waits for longer than the probe does, which is no fault.
      const options = { signal, timeout: only === "cut-body" ? 600_000 : 3000 };
      const charge = { name: "charge", arguments: { key: keyOf(intent) } };
      await buyer.callTool(charge, undefined, options).finally(() => buyer.close());
    }
    const result = await probe({ url, count: () => charges.size, client, only, timeout: 15 });
    expect(findings(result)).toEqual(expected);
  });
});

test.concurrent.each([
  ["--faulty", "lost-reply", "duplicate"],
  ["--faulty", "outage", "lost"],
  ["", "lost-reply", PASS],
  ["", "outage", PASS],
])("an agent loop of the ai package, with %j under %s: %s", async (flags, only, outcome) => {
  expect(outcomes(await probe({ client: example("agent", flags), only }))[only]).toBe(outcome);
});
