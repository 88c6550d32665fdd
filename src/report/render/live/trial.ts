import { toolLimitSeconds } from "../../base/tasks.ts";
import { Thread } from "../../base/thread.ts";
import type { Outcome } from "./program.ts";

/** Makes a thread look like a worker in the page, which has neither Node nor a network. */
const asInPage = `{
  const { parentPort } = require("node:worker_threads");
  globalThis.self = globalThis;
  globalThis.postMessage = (message) => parentPort.postMessage(message);
  parentPort.once("message", require("node:vm").runInThisContext);
  process.once("beforeExit", () => postMessage(new Error("It awaits a promise that never settles.")));
  const missing = "process Buffer global require module exports setImmediate fetch WebSocket";
  for (const name of missing.split(" ")) delete globalThis[name];
}`;

/** Runs a worker's script as the page would. */
export async function tryScript(script: string, timeoutSeconds: number): Promise<Outcome> {
  const thread = new Thread(asInPage, { eval: true });
  const worker = thread.start();
  const answer = thread.ask(script, toolLimitSeconds(timeoutSeconds));
  return JSON.parse(await answer.finally(() => worker.terminate()));
}
