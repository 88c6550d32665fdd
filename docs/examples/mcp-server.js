// An MCP server with the tool "charge". GET /count gives the number of charges.
// Usage: node mcp-server.js FILE [--sessions] [--faulty]
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import Database from "better-sqlite3";
import { z } from "zod";

const [file, ...flags] = process.argv.slice(2);
const db = new Database(file).exec("CREATE TABLE IF NOT EXISTS charges (key TEXT PRIMARY KEY)");
const sessions = new Map();

async function newTransport() {
  const server = new McpServer({ name: "shop", version: "1" });
  server.registerTool("charge", { inputSchema: { key: z.string() } }, ({ key }, { requestId }) => {
    // The fault: a retry is a new JSON-RPC request, so it has a new id.
    const receipt = flags.includes("--faulty") ? `${key}:${requestId}` : key;
    db.prepare("INSERT INTO charges VALUES (?) ON CONFLICT DO NOTHING").run(receipt);
    return { content: [{ type: "text", text: "charged" }] };
  });
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: flags.includes("--sessions") ? randomUUID : undefined,
    onsessioninitialized: (id) => void sessions.set(id, transport),
  });
  await server.connect(transport);
  return transport;
}

createServer(async (request, response) => {
  if (request.url === "/count") {
    return response.end(String(db.prepare("SELECT count(*) FROM charges").pluck().get()));
  }
  const id = request.headers["mcp-session-id"];
  const transport = id ? sessions.get(id) : await newTransport();
  if (!transport) return response.writeHead(404).end();
  await transport.handleRequest(request, response);
}).listen(process.env.PORT, "127.0.0.1");
