import { constants } from "node:os";

export class Interrupted extends Error {
  readonly exitCode: number;

  constructor(signal: NodeJS.Signals) {
    super("Interrupted.");
    this.exitCode = 128 + constants.signals[signal];
  }
}

/** Longer than a chapter's time to clean up. The janitor removes whatever is left after it. */
const maxStoppingMs = 5000;

/**
 * Aborts at the first Ctrl-C, so that work can clean up. A second Ctrl-C or a timeout ends the
 * process.
 */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(name, () => {
      const interrupted = new Interrupted(name);
      controller.abort(interrupted);
      // Some work does not see the signal, such as a chart that is being drawn in a thread.
      setTimeout(() => {
        console.error(interrupted.message);
        process.exit(interrupted.exitCode);
      }, maxStoppingMs).unref();
    });
  }
  return controller.signal;
}
