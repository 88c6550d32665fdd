/** A range of numbers, to stand anywhere in a claim's expected value. */
export class Bound {
  /** As the page shows it, such as "at most 3". */
  readonly text: string;
  readonly #holds: (observed: number) => boolean;

  constructor(text: string, holds: (observed: number) => boolean) {
    this.text = text;
    this.#holds = holds;
  }

  admits(observed: unknown): boolean {
    // Check the type first: JavaScript would also compare null or "3" with a number.
    return ["number", "bigint"].includes(typeof observed) && this.#holds(observed as number);
  }
}

/** Expects a number no greater than `limit`. */
export function atMost(limit: number): Bound {
  requireFinite("The limit of atMost()", limit);
  return new Bound(`at most ${limit}`, (observed) => observed <= limit);
}

/** Expects a number no less than `limit`. */
export function atLeast(limit: number): Bound {
  requireFinite("The limit of atLeast()", limit);
  return new Bound(`at least ${limit}`, (observed) => observed >= limit);
}

/** Expects a number from `value - tolerance` to `value + tolerance`. */
export function near(value: number, tolerance: number): Bound {
  requireFinite("The value of near()", value);
  requireFinite("The tolerance of near()", tolerance);
  if (tolerance < 0) throw new Error(`The tolerance of near() is negative: ${tolerance}.`);
  // 0.4 - 0.3 is a little more than 0.1 in binary, yet 0.4 is within 0.1 of 0.3.
  const rounding = Math.min(Number.EPSILON * (Math.abs(value) + tolerance), tolerance * 1e-9);
  return new Bound(`${value} ± ${tolerance}`, (observed) => {
    const isExact = typeof observed === "number" || Number.isSafeInteger(Number(observed));
    return isExact && Math.abs(Number(observed) - value) <= tolerance + rounding;
  });
}

function requireFinite(what: string, value: unknown): void {
  if (Number.isFinite(value)) return;
  const shown = typeof value === "number" ? value : `of type ${typeof value}`;
  throw new Error(`${what} must be a finite number, but it is ${shown}.`);
}
