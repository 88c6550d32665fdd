// A search must go back to earlier states, but a running generator cannot be copied. However, a
// deterministic one is fully described by its history: the results that it has been given so far.
// So each history becomes a numbered `Point` in a tree, and a state holds only points. To take a
// second branch from a point, we run the generator again from its start.
import { cached } from "../../../common/cached.ts";
import { deterministically } from "../../language/determinism.ts";
import { withoutLines } from "../../language/mistakes.ts";
import { endlessPass, MAX_NEEDS_PER_PASS, misplaced } from "../../language/rules.ts";
import type { Need } from "../../language/steps.ts";
import { FAILURE, type Given, givenFor, type Program, Run } from "./rerun.ts";

export type Pending = Need | { readonly kind: "return"; readonly value: unknown };

/** How a point was reached: the point before it, and the result that was given there. */
export interface Past {
  readonly point: Point;
  readonly result: unknown;
  readonly given: Given;
}

interface Tree extends Program {
  /**
   * One point for each value that it has returned. After a return the history no longer matters, so
   * merging those points saves states.
   */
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
    /** The running generator, if it stands here. The first point that follows takes it over. */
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
    // The map also has raw results as keys. The prefix keeps their JSON apart from them.
    const key = typeof given === "string" ? `\0${given}` : given;
    const point = cached(this.following, key, () =>
      this.histories.after({ point: this, result, given }),
    );
    this.following.set(result, point);
    return point;
  }
}

export class Histories {
  /** Is called with each new point's next step, as JSON. It throws to refuse the protocol. */
  checkText?: (text: string) => void;
  private readonly roots = new Map<unknown, Point>();
  private count = 0;
  private unchecked: Point[] = [];
  private readonly pendings = new Map<string, Pending>();

  constructor(private readonly onNeed: (pending: Pending) => void) {}

  /** The first point of a generator. It is cached by `name`, which must identify its arguments. */
  root(name: unknown, start: Program["start"], uncaught?: unknown): Point {
    return cached(this.roots, name, () => {
      const tree = { start, uncaught, ends: new Map() };
      return this.add(
        tree,
        runProtocolCode(() => new Run(tree)),
      );
    });
  }

  /** Equal steps share one object, so that an engine can use it as the key of its cache. */
  pendingOf(text: string): Pending {
    return cached(this.pendings, text, () => {
      // Every step gets every field, because V8 reads `kind` much faster from objects of one shape.
      const { kind, name, operation, request, reply, boundary, value } = JSON.parse(text);
      return { kind, name, operation, request, reply, boundary, value };
    });
  }

  after(past: Past): Point {
    const { point, given } = past;
    if (point.depth + 1 >= MAX_NEEDS_PER_PASS) throw endlessPass();
    const standing = point.run;
    point.run = undefined;
    const run = runProtocolCode(
      () => (standing ?? runTo(point)).give(given),
      () => runTo(point).give(given),
    );
    return this.add(point.tree, run, past);
  }

  /** Runs every new history once more, to catch a protocol that is not deterministic. */
  checkAll(): void {
    runProtocolCode(() => {
      // Only the leaves still have a generator. The other points are rerun on the way to them.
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

/**
 * Runs without recording lines, which is faster. If that throws, `fromStart` repeats the work with
 * lines. It then throws the same error, with the line of the protocol that caused it.
 */
function runProtocolCode<T>(work: () => T, fromStart: () => T = work): T {
  return deterministically(() => {
    try {
      return withoutLines(work);
    } catch (error) {
      fromStart();
      throw error;
    }
  });
}

function runTo({ tree, past, text }: Point): Run {
  const run = past ? runTo(past.point).give(past.given) : new Run(tree);
  run.expect(text);
  return run;
}

/**
 * Refuses a statement outside a transaction, and any other step inside one. Other code can then
 * tell from a point's next step whether it is in a transaction.
 */
function checkPlace({ pending, past }: Point): void {
  const before = past?.result === FAILURE ? undefined : past?.point.pending.kind;
  const isInside = before === "begin" || before === "statement";
  const belongsInside = pending.kind === "statement" || pending.kind === "commit";
  if (isInside !== belongsInside) throw misplaced(pending);
}
