// The live driver: it runs a generator against real connections, in whatever process it is in.
import type { Reply, Request } from "../../language/messages.ts";
import {
  checkIsGenerator,
  endlessPass,
  MAX_NEEDS_PER_PASS,
  misplaced,
} from "../../language/rules.ts";
import type { Need, Steps } from "../../language/steps.ts";
import type { Store } from "../../model/store.ts";
import type { Statement, TransactionRecord } from "../../trace/trace.ts";

/** Any of these may throw to stop the pass. The generator is then dropped, never thrown into. */
export interface DriverHooks {
  readonly store: Store;
  now(): Promise<number> | number;
  freshId(): Promise<string> | string;
  call?(request: Request, boundary: number | undefined): Promise<Reply>;
  answer?(reply: Reply): void;
  boundary?(boundary: number): Promise<void> | void;
  beforeCommit?(record: TransactionRecord): Promise<void> | void;
  afterCommit?(record: TransactionRecord): Promise<void> | void;
}

/** The hooks of a run that nobody traces or replays. */
export function onTheWallClock(store: Store): DriverHooks {
  return { store, now: () => Math.floor(Date.now() / 1000), freshId: () => crypto.randomUUID() };
}

export async function drive<T>(steps: Steps<T>, around: DriverHooks): Promise<T> {
  checkIsGenerator(steps);
  let yields = 0;
  const resume = (result?: unknown): IteratorResult<Need, T> => {
    if (++yields > MAX_NEEDS_PER_PASS) throw endlessPass();
    // A copy, so that a protocol that edits a row it has read edits neither database nor trace.
    return steps.next(structuredClone(result));
  };
  let next = resume();
  while (!next.done) {
    const need = next.value;
    next = resume(
      need?.kind === "begin" ? await transact(need.name, resume, around) : await meet(need, around),
    );
  }
  return next.value;
}

async function meet(need: Need, around: DriverHooks): Promise<unknown> {
  if (need?.kind === "now") return around.now();
  if (need?.kind === "fresh-id") return around.freshId();
  if (need?.kind === "boundary") return around.boundary?.(need.boundary);
  if (need?.kind === "call" && around.call) return around.call(need.request, need.boundary);
  if (need?.kind === "answer" && around.answer) return around.answer(need.reply);
  throw misplaced(need);
}

async function transact(
  name: string,
  resume: (result?: unknown) => IteratorResult<Need, unknown>,
  around: DriverHooks,
): Promise<void> {
  const statements: Statement[] = [];
  await around.store.transaction(async (execute) => {
    let need = resume().value as Need;
    while (need?.kind === "statement") {
      const result = await execute(need.operation);
      statements.push({ operation: need.operation, result });
      need = resume(result).value as Need;
    }
    if (need?.kind !== "commit") throw misplaced(need);
    await around.beforeCommit?.({ name, statements, committed: false });
  });
  await around.afterCommit?.({ name, statements, committed: true });
}
