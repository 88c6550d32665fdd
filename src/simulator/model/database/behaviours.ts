// A reduction is a rule that lets the search skip schedules which cannot give a new result. Most
// are valid only if the protocol never does a certain thing, such as reading the clock. We call
// such a thing a behaviour. The search assumes that a behaviour is absent, and starts again if it
// appears.
import type { RowName } from "./uncommitted.ts";

/** The behaviours that one protocol has shown so far. */
export class Behaviours {
  /** Whether a behaviour has appeared after `has` said that it was absent. */
  mustRestart = false;
  /** Counts the calls of `forgetStatements`, so that an engine knows when to note them again. */
  round = 0;
  private readonly seen = new Set<string>([ANY_PROTOCOL]);
  private readonly assumedAbsent = new Set<string>();
  private readonly lockedAfter = new Map<RowName, Set<RowName>>();

  has(behaviour: string): boolean {
    if (this.seen.has(behaviour)) return true;
    this.assumedAbsent.add(behaviour);
    return false;
  }

  note(behaviour: string): void {
    this.seen.add(behaviour);
    if (this.assumedAbsent.delete(behaviour)) this.mustRestart = true;
  }

  /**
   * Forgets what was learnt from SQL statements, before a new search. An engine notes it again
   * whenever it runs a statement. The other behaviours stay, because the protocol's code is not run
   * again, and so would not show them a second time.
   */
  forgetStatements(): void {
    this.round++;
    this.assumedAbsent.clear();
    this.lockedAfter.clear();
    for (const behaviour of this.seen) {
      if (![ANY_PROTOCOL, READS_CLOCK, READS_WORKER, DRAWS_IDS].includes(behaviour))
        this.seen.delete(behaviour);
    }
  }

  /**
   * A deadlock needs a cycle in the order of locks: one transaction locks A and then B, and another
   * locks B and then A.
   */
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

/** Every protocol has this one. It stands for "no reduction is valid here". */
export const ANY_PROTOCOL = "is a protocol";
export const READS_CLOCK = "reads the clock";
export const DRAWS_IDS = "draws fresh ids";
export const READS_WORKER = "tells its workers apart";
export const READS_EFFECTS = "can see the ids of effects";
export const LOCKS_IN_A_CIRCLE = "locks rows in orders that can deadlock";
