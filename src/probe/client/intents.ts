// An outbox also delivers the rows of earlier intents. They must not be charged to the current one.
import { randomUUID } from "node:crypto";

/** Every intent is a UUID that starts like this, so a key that holds one can be told from a random key. */
const MARK = "10571e91-0000";
const MARKED = new RegExp(`${MARK}(-[0-9a-f]{4}){2}-[0-9a-f]{12}`, "i");

export interface Leftover {
  /** Whether its effect has been counted, so that a second one would be a duplicate. */
  readonly isApplied: boolean;
}

/** The intents of one run of the probe, and the keys that were sent for them. */
export class Intents {
  readonly #made = new Set<string>();
  readonly #firstSentFor = new Map<string, string>();
  readonly #unfinished = new Map<string, Leftover>();

  next(): string {
    const intent = MARK + randomUUID().slice(MARK.length);
    this.#made.add(intent);
    return intent;
  }

  /** The client stopped without claiming success, so it may still hold a row for this intent. */
  leaveUnfinished(intent: string, effects: number): void {
    this.#unfinished.set(intent, { isApplied: effects > 0 });
  }

  /** A key that is not known to be an earlier intent's is taken for one of `current`. */
  leftover(key: string | undefined, current: string): Leftover | undefined {
    if (key === undefined || key.toLowerCase().includes(current)) return undefined;
    const named = MARKED.exec(key)?.[0].toLowerCase();
    const isOfEarlierRun = named !== undefined && !this.#made.has(named);
    if (isOfEarlierRun) return { isApplied: false };
    const owner = this.#firstSentFor.get(key);
    return owner === undefined ? undefined : this.#unfinished.get(owner);
  }

  noteSent(key: string | undefined, intent: string): void {
    if (key !== undefined && !this.#firstSentFor.has(key)) this.#firstSentFor.set(key, intent);
  }
}
