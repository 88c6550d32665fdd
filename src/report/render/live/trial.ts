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
  const seconds = toolLimitSeconds(timeoutSeconds);
  const late = new Error(`It took more than ${seconds} s. --timeout allows more.`);
  const timer = setTimeout(() => worker.emit("error", late), seconds * 1000);
  try {
    const [message] = await Promise.race([once(worker, "message"), once(worker, "exit")]);
    if (typeof message !== "string") throw new Error("It awaits a promise that never settles.");
    return JSON.parse(message);
  } finally {
    clearTimeout(timer);
    await worker.terminate();
  }
}
