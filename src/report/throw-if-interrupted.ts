import { setImmediate } from "node:timers/promises";

/** Throws if Ctrl-C came during work that blocked this thread, such as rendering a long table. */
export async function throwIfInterrupted(signal: AbortSignal | undefined): Promise<void> {
  // Node delivers a signal when its event loop polls. Only two turns are sure to include a poll.
  await setImmediate();
  await setImmediate();
  signal?.throwIfAborted();
}
