// An outbox also delivers the rows of earlier intents. They must not be counted for the current one.
import { randomUUID } from "node:crypto";
import type { Request } from "../http.ts";
import { INTENT_MARK, intentsIn } from "./writes.ts";

/** The intents of one run of the probe. */
export class Intents {
  /** Whether a round ended without success, so that the client may still hold a row for it. */
  hasUnfinished = false;
  /** Those whose effect has been counted, so that a second one would be a duplicate. */
  readonly applied = new Set<string>();

  next(): string {
    return randomUUID().replace(/-.*-/, INTENT_MARK);
  }

  /** The intent that a write is for, if it holds one and that is not `current`. */
  earlierOne(write: Request, current: string): string | undefined {
    const named = intentsIn(write);
    return named.includes(current) ? undefined : named[0];
  }
}
