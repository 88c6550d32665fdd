import type { RowName } from "./uncommitted.ts";

/**
 * What a protocol has been seen to do, such as reading the clock. Some short cuts of the explorer
 * are valid only if the protocol lacks a behaviour. If that behaviour appears later, the search starts
 * again.
 */
export class Behaviours {
  /** Whether a behaviour has appeared after `has` said that it was absent. */
  mustRestart = false;
  /** How often `forgetStatements` has been called. */
  round = 0;
  private readonly seen = new Set<string>([ANY_PROTOCOL]);
  private readonly denied = new Set<string>();
  private readonly lockedAfter = new Map<RowName, Set<RowName>>();

  has(behaviour: string): boolean {
    if (this.seen.has(behaviour)) return true;
    this.denied.add(behaviour);
    return false;
  }

  note(behaviour: string): void {
    this.seen.add(behaviour);
    if (this.denied.delete(behaviour)) this.mustRestart = true;
  }

  /** Forgets the behaviours that came from statements. An engine notes them again as it runs those. */
  forgetStatements(): void {
    this.round++;
    this.denied.clear();
    this.lockedAfter.clear();
    for (const behaviour of this.seen) {
      if (![ANY_PROTOCOL, READS_CLOCK, READS_WORKER, DRAWS_IDS].includes(behaviour))
        this.seen.delete(behaviour);
    }
  }

  /** No deadlock is possible until rows have been locked in orders that form a circle. */
  noteLockOrder(first: RowName, second: RowName): void {
    const later = this.lockedAfter.get(first) ?? new Set();
    if (first === second || later.has(second)) return;
    this.lockedAfter.set(first, later.add(second));
    const reached = new Set([second]);
    for (const row of reached) {
      for (const next of this.lockedAfter.get(row) ?? []) reached.add(next);
    }
    if (reached.has(first)) this.note(LOCKS_IN_A_CIRCLE);
  }
}

export const ANY_PROTOCOL = "is a protocol";
export const READS_CLOCK = "reads the clock";
export const DRAWS_IDS = "draws fresh ids";
export const READS_WORKER = "tells its workers apart";
export const READS_EFFECTS = "can see the ids of effects";
export const LOCKS_IN_A_CIRCLE = "locks rows in orders that can deadlock";
