// Mistakes in a protocol's code that JavaScript would let pass in silence: a step that is made and
// never run, and a programming error that the protocol catches. Either one changes what the protocol
// does, and could hide the very fault that a search is looking for.
import { UsageError } from "../../common/errors.ts";

const NEVER_RUN = "This step is made and never run. Write yield* before it.";

/** The checker of the protocol's code that is running now. */
let current: MistakeChecker | undefined;
let recordsLines = true;

export function isGenerator(value: unknown): value is Generator {
  return Object(value)[Symbol.toStringTag] === "Generator";
}

/** An error that no protocol throws on purpose. */
export function isMistake(error: unknown): boolean {
  return [UsageError, TypeError, ReferenceError, RangeError].some((type) => error instanceof type);
}

/** Follows one pass, handler or `on` function from its start to its end. */
export class MistakeChecker {
  /** The generators that it has made and not started, each with an error that points at its line. */
  readonly unstarted = new Map<unknown, Error | undefined>();
  /** The first programming error, even if the protocol has caught it. */
  mistake: unknown;
  /** Whether one of its transactions has failed. */
  hasFailed = false;

  /** Runs the protocol's code up to its next step, and throws the mistakes that it has made. */
  resume<T>(work: () => IteratorResult<T>, afterFailure = false): IteratorResult<T> {
    // A failed transaction rightly skips the steps that were made ready for after it.
    if (afterFailure) this.unstarted.clear();
    this.hasFailed ||= afterFailure;
    let next: IteratorResult<T>;
    try {
      next = checkedBy(this, work);
    } catch (error) {
      // After a failed transaction, an ordinary error ends the run as a return does, and is not shown.
      const endsQuietly = this.hasFailed && !isMistake(error);
      throw this.mistake ?? (endsQuietly ? this.anyNeverRun() : undefined) ?? error;
    }
    // A `yield` without its star hands us the step itself.
    const mistake = this.mistake ?? (next.done ? this.anyNeverRun() : this.neverRun(next.value));
    if (mistake) throw mistake;
    return next;
  }

  private neverRun(step: unknown): Error | undefined {
    if (!this.unstarted.has(step)) return undefined;
    return this.unstarted.get(step) ?? new UsageError(NEVER_RUN);
  }

  private anyNeverRun(): Error | undefined {
    return this.neverRun(this.unstarted.keys().next().value);
  }
}

/** Runs code that belongs to no pass or handler, such as the top level of a module. */
export function unchecked<T>(work: () => T): T {
  return checkedBy(undefined, work);
}

function checkedBy<T>(checker: MistakeChecker | undefined, work: () => T): T {
  const outer = current;
  current = checker;
  try {
    return work();
  } finally {
    current = outer;
  }
}

/**
 * Finds the same mistakes, but their errors may lack the protocol's line. To have that line, we take
 * a stack trace wherever a step is made, which costs more than to run the step.
 */
export function withoutLines<T>(work: () => T): T {
  const outer = recordsLines;
  recordsLines = false;
  try {
    return work();
  } finally {
    recordsLines = outer;
  }
}

/** Passes any value through. If it is a generator, the protocol must run it before it ends. */
export function mustRun<T>(value: T): T {
  const checker = current;
  if (!checker || !isGenerator(value) || Object.hasOwn(value, "next")) return value;
  const madeAt = recordsLines ? new UsageError(NEVER_RUN) : undefined;
  checker.unstarted.set(value, madeAt);
  const { next } = value;
  value.next = (result) => {
    checker.unstarted.delete(value);
    try {
      return next.call(value, result);
    } catch (error) {
      // If the step was returned and then run by us, only this stack still has the protocol's line.
      if (madeAt && error instanceof UsageError) error.stack += `\n${madeAt.stack}`;
      throw error;
    }
  };
  return value;
}

/** The same function, but a call of it that is never run is a mistake. */
export function step<F extends (...given: never[]) => unknown>(make: F): F {
  return function (this: unknown, ...given: never[]) {
    try {
      return mustRun(make.apply(this, given));
    } catch (error) {
      throw noteCaught(error);
    }
  } as F;
}

/** For the argument of `forEach` or `map`, which call a generator function and do not run it. */
export function stepIfGenerator(callback: () => unknown): unknown {
  const isGeneratorFunction = Object(callback)[Symbol.toStringTag] === "GeneratorFunction";
  return isGeneratorFunction ? step(callback) : callback;
}

/** Call this for an error that the protocol has caught, or is about to be able to catch. */
export function noteCaught(error: unknown): unknown {
  if (current && isMistake(error)) current.mistake ??= error;
  return error;
}
