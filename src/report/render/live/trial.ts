import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { toolLimitSeconds } from "../../base/tasks.ts";
import type { Outcome } from "./program.ts";

/** Makes a thread look like a worker in the page, which has neither Node nor a network. */
const asInPage = `{
  const { parentPort, workerData } = require("node:worker_threads");
  const { runInThisContext } = require("node:vm");
  globalThis.self = globalThis;
  globalThis.postMessage = (message) => parentPort.postMessage(message);
  const missing = "process Buffer global require module exports setImmediate fetch WebSocket";
  for (const name of missing.split(" ")) delete globalThis[name];
  runInThisContext(workerData);
}`;

/** Runs a worker's script as the page would. */
export async function tryScript(script: string, timeoutSeconds: number): Promise<Outcome> {
  const worker = new Worker(asInPage, { eval: true, workerData: script, execArgv: [] });
  try {
    const signal = AbortSignal.timeout(toolLimitSeconds(timeoutSeconds) * 1000);
    const [message] = await once(worker, "message", { signal });
    return JSON.parse(message);
  } finally {
    await worker.terminate();
  }
}
