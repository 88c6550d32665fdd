// A generator cannot be copied, but a deterministic one is fixed by the results it has been given.
// So each such history gets a number, and a state of the whole system becomes plain data.
import { UsageError } from "../../../common/usage-error.ts";
import { checkIsGenerator, endlessPass, MAX_NEEDS_PER_PASS } from "../../language/rules.ts";
import type { Need, Steps } from "../../language/steps.ts";

export type Pending = Need | { readonly kind: "return"; readonly value: unknown };

/** A generator, paused after a certain history. Asking for what follows never changes it. */
export interface Point {
  readonly id: number;
  readonly pending: Pending;
  next(result?: unknown): Point;
}

export class Histories {
  private readonly roots = new Map<string, Point>();
  private count = 0;

  /** The start of a generator. Equal names must mean equal arguments. */
  root(name: string, start: () => Steps<unknown>): Point {
    return this.cached(this.roots, name, () => this.point(start, [], []));
  }

  private point(
    start: () => Steps<unknown>,
    results: readonly unknown[],
    earlier: readonly string[],
  ): Point {
    if (results.length >= MAX_NEEDS_PER_PASS) throw endlessPass();
    const pending = rerun(start(), results, earlier);
    const following = new Map<string, Point>();
    return {
      id: ++this.count,
      pending,
      next: (result) =>
        this.cached(following, JSON.stringify(result) ?? "", () =>
          this.point(start, [...results, result], [...earlier, JSON.stringify(pending)]),
        ),
    };
  }

  private cached(points: Map<string, Point>, key: string, make: () => Point): Point {
    const point = points.get(key) ?? make();
    points.set(key, point);
    return point;
  }
}

function rerun(
  steps: Steps<unknown>,
  results: readonly unknown[],
  earlier: readonly string[],
): Pending {
  checkIsGenerator(steps);
  let next = steps.next();
  for (const [index, result] of results.entries()) {
    if (next.done || JSON.stringify(next.value) !== earlier[index]) {
      throw new UsageError(
        "The protocol did something else when it was given the same results again. It may not " +
          "use Math.random, Date or a variable that outlives its pass: use freshId(), now() or a table.",
      );
    }
    // A copy, so that a protocol that edits a row it has read cannot edit the database.
    next = steps.next(typeof result === "object" ? JSON.parse(JSON.stringify(result)) : result);
  }
  return next.done ? { kind: "return", value: next.value } : (next.value ?? ({} as Need));
}
