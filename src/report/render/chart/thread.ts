// Vega loads and works in a thread of its own, while this one bundles and runs chapters.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";

// Vega's date axes follow the process's time zone, which only the main thread can set.
process.env.TZ = "UTC";

export type Reply = { svg: string } | { error: string };

/** Runs a program that answers each message with a `Reply`. After a failure, it starts a new one. */
export class ChartThread {
  // One chart at a time, because Vega's id counter and its random numbers are global.
  readonly #inTurn = pLimit(1);
  #running?: { worker: Worker; ended: Promise<never> };

  constructor(readonly program: string) {}

  /** Call it early to load Vega ahead of its first use. A failure shows at that use. */
  start(): { worker: Worker; ended: Promise<never> } {
    if (this.#running) return this.#running;
    const worker = new Worker(this.program, { execArgv: [] });
    const ended = once(worker, "exit").then(([code]) => {
      throw new Error(`Its thread ended with code ${code}.`);
    });
    ended.catch(() => {
      this.#running = undefined;
      return worker.terminate();
    });
    // Only a chart that is being drawn keeps the process alive, through its timer.
    worker.unref();
    this.#running = { worker, ended };
    return this.#running;
  }

  draw(spec: object, maxSeconds: number): Promise<string> {
    return this.#inTurn(async () => {
      const { worker, ended } = this.start();
      const late = new Error(
        `Drawing this took more than the limit of ${maxSeconds} s. Raise it with --timeout.`,
      );
      const timer = setTimeout(() => worker.emit("error", late), maxSeconds * 1000);
      worker.postMessage(spec);
      const replied = Promise.race([ended, once(worker, "message")]);
      const [reply] = (await replied.finally(() => clearTimeout(timer))) as [Reply];
      if ("error" in reply) throw new Error(reply.error);
      return reply.svg;
    });
  }
}
