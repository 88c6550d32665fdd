import { once } from "node:events";
import { Worker, type WorkerOptions } from "node:worker_threads";
import pLimit from "p-limit";

// A thread's dates follow the process's time zone, which only the main thread can set.
process.env.TZ = "UTC";

/** Runs a program that answers each message with a text or an `Error`. If it dies, a new one starts. */
export class Thread {
  // One message at a time, because Vega's id counter and its random numbers are global.
  readonly #inTurn = pLimit(1);
  #worker?: Worker;

  constructor(
    readonly program: string,
    readonly options?: WorkerOptions,
  ) {}

  /** Call it early to load the program ahead of its first use. */
  start(): Worker {
    if (this.#worker) return this.#worker;
    const worker = new Worker(this.program, { execArgv: [], ...this.options });
    worker.on("exit", (code) =>
      worker.emit("error", new Error(`Its thread ended with code ${code}.`)),
    );
    worker.on("error", () => {
      if (this.#worker === worker) this.#worker = undefined;
      void worker.terminate();
    });
    // Only a message that waits for its answer keeps the process alive, through its timer.
    worker.unref();
    this.#worker = worker;
    return worker;
  }

  ask(message: unknown, maxSeconds: number): Promise<string> {
    return this.#inTurn(async () => {
      const worker = this.start();
      const late = new Error(
        `It took more than the limit of ${maxSeconds} s. Raise it with --timeout.`,
      );
      const timer = setTimeout(() => worker.emit("error", late), maxSeconds * 1000);
      worker.postMessage(message);
      const [answer] = await once(worker, "message").finally(() => clearTimeout(timer));
      if (answer instanceof Error) throw answer;
      return answer;
    });
  }
}
