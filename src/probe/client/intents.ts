// An outbox also delivers the rows of earlier intents. They must not be counted for the current one.
import { randomUUID } from "node:crypto";
import type { Request } from "../http.ts";
import { INTENT_MARK, identityOf, intentsIn } from "./writes.ts";

/** A write for an earlier intent. */
export interface OldRow {
  /** Whether its effect has been counted, so that a second one would be a duplicate. */
  readonly isApplied: boolean;
}

/** The intents of one run of the probe, and the writes that were sent for them. */
export class Intents {
  readonly #made = new Set<string>();
  readonly #firstSentFor = new Map<string, string>();
  readonly #unfinished = new Map<string, OldRow>();

  next(): string {
    const intent = randomUUID().replace(/-.*-/, INTENT_MARK);
    this.#made.add(intent);
    return intent;
  }

  /** The client stopped without claiming success, so it may still hold a row for this intent. */
  leaveUnfinished(intent: string, effects: number): void {
    this.#unfinished.set(intent, { isApplied: effects > 0 });
  }

  /** Undefined unless the write is known to be for an intent other than `current`. */
  oldRow(write: Request, current: string): OldRow | undefined {
    const named = intentsIn(write);
    if (named.includes(current)) return undefined;
    const [earlier] = named;
    if (earlier) return this.#unfinished.get(earlier) ?? { isApplied: this.#made.has(earlier) };
    const owner = this.#firstSentFor.get(identityOf(write));
    return owner === undefined ? undefined : this.#unfinished.get(owner);
  }

  noteSent(write: Request, intent: string): void {
    const identity = identityOf(write);
    if (!this.#firstSentFor.has(identity)) this.#firstSentFor.set(identity, intent);
  }
}
