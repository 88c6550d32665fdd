import { setTimeout } from "node:timers/promises";

/** The timeout and the signal that limit every wait in one run. */
export interface Limits {
  readonly timeoutMs: number;
  /** Aborts when the run is over, for whatever reason. */
  readonly signal: AbortSignal;
}

export function pause(ms: number, { signal }: Limits): Promise<void> {
  return setTimeout(ms, undefined, { signal }).catch(() => signal.throwIfAborted());
}

/** Whether `work` settled within the time. */
export async function endsWithin(work: Promise<unknown>, limits: Limits): Promise<boolean> {
  const done = new AbortController();
  const signal = AbortSignal.any([limits.signal, done.signal]);
  const ended = Promise.allSettled([work]).then(() => true);
  const late = setTimeout(limits.timeoutMs, false, { signal }).catch(() => false);
  const isInTime = await Promise.race([ended, late]);
  done.abort();
  limits.signal.throwIfAborted();
  return isInTime;
}

/** Asks at growing intervals until the answer is yes, or the time is up. */
export async function poll(
  ask: () => Promise<boolean>,
  limits: Limits,
  longestPauseMs = 250,
): Promise<boolean> {
  const deadline = performance.now() + limits.timeoutMs;
  for (let ms = 5; ; ms = Math.min(ms * 2, longestPauseMs)) {
    // It asks once more after the deadline, so that a stall of the probe is not blamed on the
    // tested code.
    const isLast = performance.now() >= deadline;
    if (await ask()) return true;
    if (isLast) return false;
    await pause(ms, limits);
  }
}

/** For starting a server or counting: a short --timeout is not meant for those. */
export function atLeastAMinute(limits: Limits): Limits {
  return { ...limits, timeoutMs: Math.max(limits.timeoutMs, 60_000) };
}

export function seconds({ timeoutMs }: Limits): string {
  return `${timeoutMs / 1000} s`;
}
