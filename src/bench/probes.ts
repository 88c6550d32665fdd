// Whole runs of the probe. They mostly wait, so each is run once, and its target is in seconds.
import { execFileSync } from "node:child_process";
import { beside, bin, inProject, measureNode, type Sample } from "./measure.ts";

function probe(words: string[], exitCode: number): Promise<Sample> {
  return inProject([], (dir) => measureNode([bin, "probe", ...words], dir, exitCode));
}

const program = (path: string, words: string): string => `node '${beside(path)}' ${words}`;

/** An endpoint with 200 ms of work, on a PostgreSQL server of its own. */
async function endpoint(design: string, exitCode: number): Promise<Sample> {
  const { startPostgres } = await import(beside("../simulator/testing/postgres-process.ts"));
  const { url, stop } = await startPostgres(["-F"]);
  const tables = "CREATE TABLE receipts (key text PRIMARY KEY); CREATE TABLE charges (note text)";
  execFileSync("psql", [url, "-qc", tables]);
  const server = program("../probe/testing/stored-endpoint.js", `${design} 200`);
  const count = 'psql {database} -Atc "select count(*) from charges"';
  const subject = ["--server", server, "--url", "http://127.0.0.1:{port}/", "--count", count];
  return probe([...subject, "--database", url], exitCode).finally(stop);
}

function faultyMcpClient(): Promise<Sample> {
  const server = program("../../docs/examples/mcp-server.js", "shop.sqlite");
  const client = program("../../docs/examples/mcp-client.js", "--faulty");
  const shop = ["--url", "http://127.0.0.1:{port}/mcp", "--count", "curl -s 127.0.0.1:$PORT/count"];
  return probe(["--server", server, ...shop, "--client", client], 1);
}

/** It sends each intent once, and fails whenever it is run for that intent again. */
const sendsOnce =
  'test -d "$LOST_REPLY_INTENT" || { mkdir "$LOST_REPLY_INTENT.sent" && ' +
  'curl -fs -d "" "$LOST_REPLY_URL" && mkdir "$LOST_REPLY_INTENT"; }';

export const probeSeconds: number = 60;
export const probeRuns: Readonly<Record<string, () => Promise<Sample>>> = {
  "probe: a sound endpoint with six statements": () => endpoint("sound", 0),
  "probe: an endpoint that loses its effect": () => endpoint("receiptFirst", 1),
  "probe: a client that never retries": () => probe(["--client", sendsOnce], 3),
  "probe: a faulty MCP client": faultyMcpClient,
};
