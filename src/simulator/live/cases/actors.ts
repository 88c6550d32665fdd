// A sender's pass and a receiver's handler, driven live and written into a trace.
import { type Reply, type Request, UNKNOWN } from "../../language/messages.ts";
import { tablesOf } from "../../language/observer.ts";
import type { Job, Outcome, Protocol, Side } from "../../language/protocol.ts";
import { asOutcome, asReply, handlerFor } from "../../language/rules.ts";
import { readRows, type Store } from "../../model/store.ts";
import { type Actor, observe, type TraceEvent } from "../../trace/trace.ts";
import { drive, type Surroundings } from "./drive.ts";

/** What outlives a pass: the trace, the clock and the counters. None of it is the sender's memory. */
export interface World {
  readonly protocol: Protocol;
  readonly intentId: string;
  emit(event: TraceEvent): void;
  now(): Promise<number> | number;
  freshId(): Promise<string> | string;
  nextRequestNumber(): Promise<number> | number;
}

export interface PassLinks {
  /** Carries a request to the warehouse. It gives nothing when no reply came. */
  transport(request: Request, number: number): Promise<Reply | undefined>;
  /** Called at each boundary. To interrupt the pass there, throw or end the process. */
  reach(boundary: number): Promise<void> | void;
}

export async function tracedPass(
  world: World,
  store: Store,
  worker: number,
  job: Job,
  links: PassLinks,
): Promise<Outcome> {
  const { sender } = world.protocol;
  const boundary = async (number: number): Promise<void> => {
    world.emit({ kind: "boundary", worker, boundary: number });
    await links.reach(number);
  };
  const call = async (body: Request, inside: number | undefined): Promise<Reply> => {
    const request = await world.nextRequestNumber();
    world.emit({ kind: "send", worker, request, body });
    const reply = await links.transport(body, request);
    if (inside !== undefined) await boundary(inside);
    if (reply) {
      world.emit({ kind: "reply", worker, request, body: reply });
      return reply;
    }
    world.emit({ kind: "timeout", worker, request });
    const lapse = sender.on?.timeout?.(job.worker);
    if (lapse) await drive(lapse, observed(world, store, "orchestrator", {}));
    return UNKNOWN;
  };
  world.emit({ kind: "pass", worker });
  const around = { ...observed(world, store, "orchestrator", { worker }), boundary, call };
  const outcome = asOutcome(await drive(sender.pass(job), around));
  world.emit({ kind: "finish", worker, outcome });
  return outcome;
}

export function tracedHandler(
  world: World,
  store: Store,
  body: Request,
  request: number,
): Promise<Reply> {
  world.emit({ kind: "receive", request });
  return tracedTransactions(world, store, body, request);
}

/** Runs the handler to its end. A reply given early wins over the one that it returns. */
export async function tracedTransactions(
  world: World,
  store: Store,
  body: Request,
  request: number,
  beforeCommit?: Surroundings["beforeCommit"],
): Promise<Reply> {
  let early: Reply | undefined;
  const last = await drive(handlerFor(world.protocol.receiver, body), {
    ...observed(world, store, "warehouse", { request }),
    beforeCommit,
    answer(reply) {
      early ??= reply;
    },
  });
  return asReply(early ?? last);
}

/** Surroundings in which every commit enters the trace, with what the database says after it. */
export function observed(world: World, store: Store, side: Side, actor: Actor): Surroundings {
  const { protocol, intentId } = world;
  return {
    store,
    now: () => world.now(),
    freshId: () => world.freshId(),
    async afterCommit(record) {
      const rows = await readRows(store, tablesOf(protocol, side));
      const seen = observe(protocol, side, rows, intentId);
      world.emit({ kind: "transaction", ...actor, ...record, ...seen });
    },
  };
}
