// A generator cannot be copied, but a deterministic one is fixed by the results it has been given.
// So each such history gets a number, and a state of the whole system becomes plain data.
import { cached } from "../../../common/cached.ts";
import { deterministically } from "../../language/determinism.ts";
import { endlessPass, MAX_NEEDS_PER_PASS, misplaced } from "../../language/rules.ts";
import type { Need } from "../../language/steps.ts";
import { FAILURE, type Given, givenFor, type Program, Run } from "./rerun.ts";

export type Pending = Need | { readonly kind: "return"; readonly value: unknown };

/** The point before another, and the result that it was given. */
export interface Past {
  readonly point: Point;
  readonly result: unknown;
  readonly given: Given;
}

interface Tree extends Program {
  /** The points at which it has returned, one for each value: their histories no longer matter. */
  readonly ends: Map<string, Point>;
}

/** A generator, paused after a certain history. Asking for what follows never changes it. */
export class Point {
  readonly text: string;
  readonly pending: Pending;
  readonly depth: number;
  private readonly following = new Map<unknown, Point>();

  constructor(
    private readonly histories: Histories,
    readonly tree: Tree,
    readonly id: number,
    /** The live generator at this point. The first point that follows takes it over. */
    public run: Run | undefined,
    readonly past?: Past,
  ) {
    this.text = run?.text ?? "";
    this.pending = histories.pendingOf(this.text);
    this.depth = past ? past.point.depth + 1 : 0;
  }

  next(result?: unknown): Point {
    return this.following.get(result) ?? this.find(result);
  }

  private find(result: unknown): Point {
    const given = givenFor(result);
    // No string that a protocol is given starts with this character.
    const key = typeof given === "string" ? `\0${given}` : given;
    const point = cached(this.following, key, () =>
      this.histories.after({ point: this, result, given }),
    );
    this.following.set(result, point);
    return point;
  }
}

export class Histories {
  /** Sees what each new point needs, as JSON, and may refuse it. */
  checkText?: (text: string) => void;
  private readonly roots = new Map<unknown, Point>();
  private count = 0;
  private unchecked: Point[] = [];
  private readonly pendings = new Map<string, Pending>();

  constructor(private readonly onNeed: (pending: Pending) => void) {}

  /** The start of a generator. Equal names must mean equal arguments. */
  root(name: unknown, start: Program["start"], uncaught?: unknown): Point {
    return cached(this.roots, name, () => {
      const tree = { start, uncaught, ends: new Map() };
      return this.add(
        tree,
        deterministically(() => new Run(tree)),
      );
    });
  }

  /** Equal requests to the driver share one object, so that an engine can cache its result. */
  pendingOf(text: string): Pending {
    return cached(this.pendings, text, () => JSON.parse(text));
  }

  after(past: Past): Point {
    const { point, given } = past;
    if (point.depth + 1 >= MAX_NEEDS_PER_PASS) throw endlessPass();
    const standing = point.run;
    point.run = undefined;
    const run = deterministically(() => {
      const resumed = standing ?? runTo(point);
      resumed.give(given);
      return resumed;
    });
    return this.add(point.tree, run, past);
  }

  /** Runs every new history once more, to catch a protocol whose own runs have changed it. */
  checkAll(): void {
    deterministically(() => {
      // Every other point is rerun on the way to one of these.
      for (const point of this.unchecked) if (point.run) runTo(point);
    });
    this.unchecked = [];
  }

  private add(tree: Tree, run: Run, past?: Past): Point {
    const point = new Point(this, tree, ++this.count, run, past);
    checkPlace(point);
    this.checkText?.(point.text);
    this.onNeed(point.pending);
    this.unchecked.push(point);
    return point.pending.kind === "return" ? cached(tree.ends, point.text, () => point) : point;
  }
}

function runTo({ tree, past, text }: Point): Run {
  const run = past ? runTo(past.point) : new Run(tree);
  if (past) run.give(past.given);
  run.expect(text);
  return run;
}

/**
 * Refuses a step in the wrong place, so that the kind of a point shows whether it is in a
 * transaction.
 */
function checkPlace({ pending, past }: Point): void {
  const before = past?.result === FAILURE ? undefined : past?.point.pending.kind;
  const isInside = before === "begin" || before === "statement";
  const belongsInside = pending.kind === "statement" || pending.kind === "commit";
  if (isInside !== belongsInside) throw misplaced(pending);
}
