// A generator cannot be copied, but a deterministic one is fixed by the results it has been given.
// So each such history gets a number, and a state of the whole system becomes plain data.
import { cached } from "../../../common/cached.ts";
import { UsageError } from "../../../common/usage-error.ts";
import { deterministically } from "../../language/determinism.ts";
import {
  checkIsGenerator,
  endlessPass,
  MAX_NEEDS_PER_PASS,
  misplaced,
} from "../../language/rules.ts";
import { type Need, type Steps, TransactionFailed } from "../../language/steps.ts";

export type Pending = Need | { readonly kind: "return"; readonly value: unknown };

/** The result that stands for a transaction which the database has rolled back. */
export const FAILURE: unique symbol = Symbol("failure");

interface Program {
  readonly start: () => Steps<unknown>;
  /** What it returns if it does not catch a failed transaction. */
  readonly uncaught: unknown;
  /** Its ends, by the value returned: how it got to one makes no difference any more. */
  readonly ends: Map<string, Point>;
}

/** A generator, paused after a certain history. Asking for what follows never changes it. */
export class Point {
  readonly text: string;
  private readonly following = new Map<unknown, Point>();

  constructor(
    private readonly histories: Histories,
    readonly program: Program,
    readonly id: number,
    readonly pending: Pending,
    /** The point before this one, and the result that it was given. */
    readonly past?: { readonly point: Point; readonly result: unknown },
  ) {
    this.text = JSON.stringify(pending);
  }

  next(result?: unknown): Point {
    return this.following.get(result) ?? this.find(result);
  }

  private find(result: unknown): Point {
    // No string that a protocol is given starts with this character.
    const key = typeof result === "object" ? `\0${JSON.stringify(result)}` : result;
    const make = (): Point => this.histories.pointAfter(this.program, { point: this, result });
    const point = cached(this.following, key, make);
    this.following.set(result, point);
    return point;
  }
}

export class Histories {
  private readonly roots = new Map<unknown, Point>();
  private readonly points: Point[] = [];

  constructor(private readonly onNeed: (pending: Pending) => void) {}

  /** The start of a generator. Equal names must mean equal arguments. */
  root(name: unknown, start: Program["start"], uncaught?: unknown): Point {
    return cached(this.roots, name, () => this.pointAfter({ start, uncaught, ends: new Map() }));
  }

  pointAfter(program: Program, past?: Point["past"]): Point {
    const pending = rerun(program, past);
    checkPlace(pending, past);
    this.onNeed(pending);
    const point = new Point(this, program, this.points.length + 1, pending, past);
    this.points.push(point);
    return pending.kind === "return" ? cached(program.ends, point.text, () => point) : point;
  }

  /** Runs every history once more, to catch a protocol whose own runs have changed it. */
  checkAll(): void {
    for (const { program, past, text } of this.points) {
      if (JSON.stringify(rerun(program, past)) !== text) throw notRepeatable();
    }
  }
}

/** So that a point alone tells whether it is inside a transaction. */
function checkPlace(pending: Pending, past: Point["past"]): void {
  const before = past?.result === FAILURE ? undefined : past?.point.pending.kind;
  const isInside = before === "begin" || before === "statement";
  const belongsInside = pending.kind === "statement" || pending.kind === "commit";
  if (isInside !== belongsInside) throw misplaced(pending);
}

function rerun({ start, uncaught }: Program, last: Point["past"]): Pending {
  const history: NonNullable<Point["past"]>[] = [];
  for (let past = last; past; past = past.point.past) history.unshift(past);
  if (history.length >= MAX_NEEDS_PER_PASS) throw endlessPass();
  return deterministically(() => {
    const steps = start();
    checkIsGenerator(steps);
    let pending = pendingOf(steps.next());
    let hasFailed = false;
    for (const { point, result } of history) {
      if (JSON.stringify(pending) !== point.text) throw notRepeatable();
      hasFailed ||= result === FAILURE;
      try {
        pending = pendingOf(resume(steps, result));
      } catch (error) {
        // Code that catches the failure often throws an error of its own.
        if (!hasFailed || error instanceof UsageError) throw error;
        pending = { kind: "return", value: uncaught };
      }
    }
    return pending;
  });
}

function resume(steps: Steps<unknown>, result: unknown): IteratorResult<Need> {
  if (result === FAILURE) return steps.throw(new TransactionFailed("The database rolled it back."));
  // A copy, so that a protocol that edits a row it has read cannot edit the database.
  return steps.next(typeof result === "object" ? JSON.parse(JSON.stringify(result)) : result);
}

function pendingOf(next: IteratorResult<Need>): Pending {
  return next.done ? { kind: "return", value: next.value } : (next.value ?? ({} as Need));
}

function notRepeatable(): UsageError {
  return new UsageError(
    "The protocol did something else when it was given the same results again. It may not use " +
      "a variable that outlives its pass, the real clock or a random value: use a table, now() " +
      "or freshId().",
  );
}
