import { setMaxListeners } from "node:events";
import { throwIfInterrupted } from "./throw-if-interrupted.ts";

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
