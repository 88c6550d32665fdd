// Calls the tool "charge" once. Usage: node mcp-client.js [--faulty]
import { randomUUID } from "node:crypto";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const { LOST_REPLY_URL: url, LOST_REPLY_INTENT: order } = process.env;
// The fault: each run makes a key of its own.
const key = process.argv.includes("--faulty") ? randomUUID() : order;

const client = new Client({ name: "buyer", version: "1" });
await client.connect(new StreamableHTTPClientTransport(new URL(url)));
const call = { name: "charge", arguments: { key } };
const result = await client.callTool(call, undefined, { timeout: 2000 });
// A tool that fails does not throw. Its result says so.
process.exit(result.isError ? 1 : 0);
