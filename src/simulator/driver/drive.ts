// The live driver: it runs a generator against real connections, in whatever process it is in.

import { cached } from "../../common/cached.ts";
import { deterministically } from "../language/determinism.ts";
import type { Reply, Request } from "../language/messages.ts";
import { MistakeChecker } from "../language/mistakes.ts";
import { checkIsGenerator, endlessPass, MAX_NEEDS_PER_PASS, misplaced } from "../language/rules.ts";
import type { Need, Steps } from "../language/steps.ts";
import type { Statement, TransactionRecord } from "../trace/trace.ts";
import type { Store } from "./store.ts";

/** Any of these may throw to stop the pass. The generator is then dropped, never thrown into. */
export interface DriverHooks {
  readonly store: Store;
  now(): Promise<number> | number;
  freshId(): Promise<string> | string;
  call?(request: Request, boundary: number | undefined): Promise<Reply>;
  answer?(reply: Reply): void;
  boundary?(boundary: number): Promise<void> | void;
  /** Called before the generator runs a transaction, sends a request or draws an id. */
  beforeStep?(): Promise<void> | void;
  beforeCommit?(record: TransactionRecord): Promise<void> | void;
  afterCommit?(record: TransactionRecord): Promise<void> | void;
}

/** By generator, because `driveUntil` can be called again for the same one. */
const checkers = new WeakMap<object, MistakeChecker>();

/** The hooks of a run that nobody traces or replays. */
export function onTheWallClock(store: Store): DriverHooks {
  return { store, now: () => Math.floor(Date.now() / 1000), freshId: () => crypto.randomUUID() };
}

export async function drive<T>(steps: Steps<T>, hooks: DriverHooks): Promise<T> {
  return (await driveUntil(steps, hooks, () => false)).value as T;
}

/**
 * Runs until the generator yields something that passes the test. A later call can go on from
 * there.
 */
export async function driveUntil<T>(
  steps: Steps<T>,
  hooks: DriverHooks,
  stopsAt: (need: Need) => boolean,
): Promise<IteratorResult<Need, T>> {
  checkIsGenerator(steps);
  const checker = cached(checkers, steps, () => new MistakeChecker());
  let yields = 0;
  const resume = (result?: unknown): IteratorResult<Need, T> => {
    if (++yields > MAX_NEEDS_PER_PASS) throw endlessPass();
    // A copy, so that a protocol that edits a row it has read edits neither database nor trace.
    const copy = structuredClone(result);
    return deterministically(() => checker.resume(() => steps.next(copy)));
  };
  let next = resume();
  while (!next.done && !stopsAt(next.value)) {
    const need = next.value;
    if (["begin", "call", "fresh-id"].includes(need?.kind)) await hooks.beforeStep?.();
    next = resume(
      need?.kind === "begin" ? await transact(need.name, resume, hooks) : await meet(need, hooks),
    );
  }
  return next;
}

async function meet(need: Need, hooks: DriverHooks): Promise<unknown> {
  if (need?.kind === "now") return hooks.now();
  if (need?.kind === "fresh-id") return hooks.freshId();
  if (need?.kind === "boundary") return hooks.boundary?.(need.boundary);
  if (need?.kind === "call" && hooks.call) return hooks.call(need.request, need.boundary);
  if (need?.kind === "answer" && hooks.answer) return hooks.answer(need.reply);
  throw misplaced(need);
}

async function transact(
  name: string,
  resume: (result?: unknown) => IteratorResult<Need, unknown>,
  hooks: DriverHooks,
): Promise<void> {
  const statements: Statement[] = [];
  const nextNeed = (result?: unknown): Need | { readonly kind: "return" } => {
    const next = resume(result);
    return next.done ? { kind: "return" } : next.value;
  };
  await hooks.store.transaction(async (execute) => {
    let need = nextNeed();
    while (need?.kind === "statement") {
      const result = await execute(need.operation);
      statements.push({ operation: need.operation, result });
      need = nextNeed(result);
    }
    if (need?.kind !== "commit") throw misplaced(need);
    await hooks.beforeCommit?.({ name, statements, committed: false });
  });
  await hooks.afterCommit?.({ name, statements, committed: true });
}
