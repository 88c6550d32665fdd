// Mistakes in a protocol's code that JavaScript would let pass in silence: a step that is made and
// never run, and a programming error that the protocol catches. Either one changes what the protocol
// does, and could hide the very fault that a search is looking for.
import { cached } from "../../common/cached.ts";
import { UsageError } from "../../common/errors.ts";

/** What we know about one pass, handler or `on` function while it runs. */
interface Notes {
  /** The generators that it has made and not started, each with an error that points at its line. */
  readonly unstarted: Map<object, Error>;
  mistake?: unknown;
  hasFailed?: boolean;
}

const notesByRun = new WeakMap<object, Notes>();
let current: Notes | undefined;

export function isGenerator(value: unknown): value is Generator {
  return Object.prototype.toString.call(value) === "[object Generator]";
}

/** An error that no protocol throws on purpose. */
export function isMistake(error: unknown): boolean {
  return [UsageError, TypeError, ReferenceError, RangeError].some((type) => error instanceof type);
}

/**
 * Runs a protocol's code up to its next step, and throws the mistakes that it has made. `run` is any
 * object that stays the same from the start of a pass or handler to its end.
 */
export function resumeChecked<T>(
  run: object,
  resume: () => IteratorResult<T>,
  afterFailure = false,
): IteratorResult<T> {
  const notes = cached(notesByRun, run, (): Notes => ({ unstarted: new Map() }));
  // A failed transaction rightly skips the steps that were made ready for after it.
  if (afterFailure) notes.unstarted.clear();
  notes.hasFailed ||= afterFailure;
  const neverRun = (): Error | undefined => notes.unstarted.values().next().value;
  let next: IteratorResult<T>;
  try {
    next = withNotes(notes, resume);
  } catch (error) {
    // After a failed transaction, an ordinary error ends the run as a return does, and is not shown.
    const endsQuietly = notes.hasFailed && !isMistake(error);
    throw notes.mistake ?? (endsQuietly ? neverRun() : undefined) ?? error;
  }
  // A `yield` without its star hands us the step itself.
  const mistake =
    notes.mistake ?? (next.done ? neverRun() : notes.unstarted.get(Object(next.value)));
  if (mistake) throw mistake;
  return next;
}

/** Runs code that belongs to no pass or handler, such as the top level of a module. */
export function unchecked<T>(work: () => T): T {
  return withNotes(undefined, work);
}

function withNotes<T>(notes: Notes | undefined, work: () => T): T {
  const outer = current;
  current = notes;
  try {
    return work();
  } finally {
    current = outer;
  }
}

/** Passes any value through. If it is a generator, the protocol must run it before it ends. */
export function mustRun<T>(value: T): T {
  const notes = current;
  if (!notes || !isGenerator(value) || Object.hasOwn(value, "next")) return value;
  const neverRun = new UsageError("This step is made and never run. Write yield* before it.");
  notes.unstarted.set(value, neverRun);
  const { next } = value;
  value.next = (result) => {
    notes.unstarted.delete(value);
    try {
      return next.call(value, result);
    } catch (error) {
      // If the step was returned and then run by us, only this stack still has the protocol's line.
      if (error instanceof UsageError) error.stack += `\n${neverRun.stack}`;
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
