import type { Intent } from "../../language/messages.ts";
import { effectsIn } from "../../language/observer.ts";
import { countWrongEffects, resultsOf, violationsOfIntent } from "../../language/properties.ts";
import type { AllRows, Protocol } from "../../language/protocol.ts";

/** Each intent is counted once, under the first of the default properties that it violates. */
export interface Audit {
  readonly duplicated: number;
  /** The property `unresolved`. */
  readonly unfinished: number;
  readonly lost: number;
  readonly right: number;
  /** Rows in the warehouse's effects table, and those of them that violate `wrong-effect`. */
  readonly effects: number;
  readonly wrongEffects: number;
  readonly largestN: number;
}

/** Judges by the two databases alone: nothing that a process reported enters into it. */
export function audit(soaked: Protocol, intents: readonly Intent[], rows: AllRows): Audit {
  const protocol = { ...soaked, intents };
  const results = resultsOf(protocol, rows);
  const words = results.map((result) => violationsOfIntent(protocol, result, true)[0] ?? "right");
  const countOf = (word: string): number => words.filter((each) => each === word).length;
  return {
    duplicated: countOf("duplicate"),
    unfinished: countOf("unresolved"),
    lost: countOf("lost"),
    right: countOf("right"),
    largestN: results.reduce((largest, { effects }) => Math.max(largest, effects), 0),
    effects: effectsIn(rows.warehouse).length,
    wrongEffects: countWrongEffects(protocol, rows),
  };
}
