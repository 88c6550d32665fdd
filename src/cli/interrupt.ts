import { constants } from "node:os";

export class Interrupted extends Error {
  readonly exitCode: number;

  constructor(signal: NodeJS.Signals) {
    super("Interrupted.");
    this.exitCode = 128 + constants.signals[signal];
  }
}

/** More than a chapter gets to clean up. What is left after that, the janitor removes. */
const maxStoppingMs = 5000;

/** Aborts at the first Ctrl-C, so that work can clean up. A second one, or time, ends this process. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(name, () => {
      const interrupted = new Interrupted(name);
      controller.abort(interrupted);
      // Some work cannot hear the signal, such as a chart that is being drawn in a thread.
      setTimeout(() => {
        console.error(interrupted.message);
        process.exit(interrupted.exitCode);
      }, maxStoppingMs).unref();
    });
  }
  return controller.signal;
}
