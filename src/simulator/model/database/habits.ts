import type { RowName } from "./draft.ts";

/**
 * What a protocol has been seen to do, such as reading the clock. Some short cuts of the explorer
 * are valid only if the protocol lacks a habit. If that habit appears later, the search starts
 * again.
 */
export class Habits {
  /** Whether a habit has appeared after `has` said that it was absent. */
  surprised = false;
  /** How often `forgetStatements` has been called. */
  round = 0;
  private readonly seen = new Set<string>([ANY_PROTOCOL]);
  private readonly denied = new Set<string>();
  private readonly lockedAfter = new Map<RowName, Set<RowName>>();

  has(habit: string): boolean {
    if (this.seen.has(habit)) return true;
    this.denied.add(habit);
    return false;
  }

  note(habit: string): void {
    this.seen.add(habit);
    if (this.denied.delete(habit)) this.surprised = true;
  }

  /** Forgets the habits that came from statements. An engine notes them again as it runs those. */
  forgetStatements(): void {
    this.round++;
    this.denied.clear();
    this.lockedAfter.clear();
    for (const habit of this.seen) {
      if (![ANY_PROTOCOL, READS_CLOCK, READS_WORKER, DRAWS_IDS].includes(habit))
        this.seen.delete(habit);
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
