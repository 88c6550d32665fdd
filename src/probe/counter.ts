import { cannotMeasure } from "./cannot-measure.ts";
import { type Limits, pause, poll, seconds } from "./limits.ts";

const LEAST_QUIET_MS = 250;
const LEAST_FINAL_QUIET_MS = 2000;

/**
 * Divides the count of effects among the rounds, so that every effect belongs to one of them.
 * Effects may land after their request's answer.
 */
export class Counter {
  readonly #read: () => Promise<number>;
  readonly #limits: Limits;
  readonly #isExact: boolean;
  readonly #requestMs: number[] = [];
  #base = 0;
  #latest = 0;
  #longestLagMs = 0;
  #hasWaitedInVain = false;

  /** `isExact` is for a count that the probe keeps itself. That is never late. */
  constructor(read: () => Promise<number>, limits: Limits, { isExact = false } = {}) {
    this.#isExact = isExact;
    this.#read = read;
    this.#limits = limits;
  }

  async start(): Promise<void> {
    this.#base = this.#latest = await this.#read();
    await pause(LEAST_QUIET_MS, this.#limits);
    if ((await this.soFar()) === 0) return;
    throw cannotMeasure(
      "The count moved before any request was sent. Count only the probe's effects.",
    );
  }

  /** Records the time of a request that did its work undisturbed. */
  noteRequest(ms: number): void {
    this.#requestMs.push(ms);
  }

  /** The median, since the first request after a start is often far slower. */
  get usualRequestMs(): number {
    const sorted = this.#requestMs.toSorted((a, b) => a - b);
    return sorted[(sorted.length - 1) >> 1] ?? 0;
  }

  /** The effects of this round so far. */
  async soFar(): Promise<number> {
    const now = await this.#read();
    if (now < this.#latest) {
      throw cannotMeasure(
        `The count fell from ${this.#latest} to ${now}. It must only grow, across a restart too.`,
      );
    }
    this.#latest = now;
    return now - this.#base;
  }

  /** The same, once there are `least`, or the time is up. */
  async reach(least: number): Promise<number> {
    if (this.#isExact) return this.soFar();
    const start = performance.now();
    // Later rounds would wait for a missing effect too, so the whole time is spent only once.
    const timeoutMs = this.#hasWaitedInVain ? 4 * this.quietMs : this.#limits.timeoutMs;
    const hasCome = async (): Promise<boolean> => {
      const lagMs = performance.now() - start;
      if ((await this.soFar()) < least) return false;
      this.#longestLagMs = Math.max(this.#longestLagMs, lagMs);
      return true;
    };
    if (!(await poll(hasCome, { ...this.#limits, timeoutMs }))) this.#hasWaitedInVain = true;
    return this.#latest - this.#base;
  }

  /** Ends the round: waits for `least` effects, and then until the count stops moving. */
  async settle(least: number): Promise<number> {
    await this.reach(least);
    return this.#waitUntilStill(this.quietMs);
  }

  /** The effects that land after the last round, which no later round would notice. */
  lateEffects(): Promise<number> {
    return this.#waitUntilStill(Math.max(LEAST_FINAL_QUIET_MS, 2 * this.quietMs));
  }

  /**
   * Nothing tells us that the last effect has landed. So wait twice as long as an effect has taken.
   */
  get quietMs(): number {
    if (this.#isExact) return 0;
    return Math.max(LEAST_QUIET_MS, 2 * (this.usualRequestMs + this.#longestLagMs));
  }

  async #waitUntilStill(quietMs: number): Promise<number> {
    const deadline = performance.now() + this.#limits.timeoutMs + 10 * quietMs;
    for (;;) {
      const before = this.#latest;
      await pause(quietMs, this.#limits);
      const effects = await this.soFar();
      if (this.#latest === before) {
        this.#base = this.#latest;
        return effects;
      }
      if (performance.now() > deadline) {
        throw cannotMeasure(
          `The count was still moving after ${seconds(this.#limits)}. Count only the probe's effects.`,
        );
      }
    }
  }
}
