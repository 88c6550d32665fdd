import { setMaxListeners } from "node:events";
import { setImmediate } from "node:timers/promises";

/** One failure stops the other tasks. Once all have ended, the first in the list is the one thrown. */
export async function sideBySide<const Tasks extends readonly Promise<unknown>[]>(
  outer: AbortSignal | undefined,
  start: (signal: AbortSignal) => Tasks,
): Promise<{ -readonly [Index in keyof Tasks]: Awaited<Tasks[Index]> }> {
  const failing = new AbortController();
  const signal = AbortSignal.any([failing.signal, ...(outer ? [outer] : [])]);
  setMaxListeners(0, signal);
  const tasks = start(signal);
  for (const task of tasks) task.catch(() => failing.abort());
  const outcomes = await Promise.allSettled(tasks);
  await throwIfInterrupted(outer);
  for (const outcome of outcomes) {
    if (outcome.status === "rejected" && outcome.reason !== failing.signal.reason) {
      throw outcome.reason;
    }
  }
  return Promise.all(tasks);
}

/** Throws if Ctrl-C came during work that blocked this thread, such as rendering a long table. */
export async function throwIfInterrupted(signal: AbortSignal | undefined): Promise<void> {
  // Node delivers a signal when its event loop polls. Only two turns are sure to include a poll.
  await setImmediate();
  await setImmediate();
  signal?.throwIfAborted();
}

/** A short --timeout is meant for the chapters' own code. */
const minLimitSeconds = 30;

/** How long one of the build's own tools may work: the type checker or Vega. */
export function toolLimitSeconds(timeoutSeconds: number): number {
  return Math.ceil(Math.max(timeoutSeconds, minLimitSeconds));
}
