// Runs a sender's pass with the live driver, and writes what happens into a trace.
import { type Reply, type Request, UNKNOWN } from "../language/messages.ts";
import { tablesOf } from "../language/observer.ts";
import type { Job, Outcome, Protocol, Side } from "../language/protocol.ts";
import { asOutcome } from "../language/rules.ts";
import { observe } from "../trace/observe.ts";
import type { TraceEvent, TransactionOwner } from "../trace/trace.ts";
import { type DriverHooks, drive } from "./drive.ts";
import { readRows, type Store } from "./store.ts";

/** What outlives a pass: the trace, the clock and the counters. None of it is the sender's memory. */
export interface Recording {
  readonly protocol: Protocol;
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
  beforeStep?: DriverHooks["beforeStep"];
}

export async function tracedPass(
  recording: Recording,
  store: Store,
  worker: number,
  job: Job,
  links: PassLinks,
): Promise<Outcome> {
  const { sender } = recording.protocol;
  const boundary = async (number: number): Promise<void> => {
    recording.emit({ kind: "boundary", worker, boundary: number });
    await links.reach(number);
  };
  const call = async (body: Request, inside: number | undefined): Promise<Reply> => {
    const request = await recording.nextRequestNumber();
    recording.emit({ kind: "send", worker, request, body });
    const reply = await links.transport(body, request);
    if (inside !== undefined) await boundary(inside);
    if (reply) {
      recording.emit({ kind: "reply", worker, request, body: reply });
      return reply;
    }
    recording.emit({ kind: "timeout", worker, request });
    const steps = sender.on?.timeout?.(job.worker);
    if (steps) await drive(steps, observed(recording, store, "orchestrator", { cause: "timeout" }));
    return UNKNOWN;
  };
  recording.emit({ kind: "pass", worker });
  const hooks = observed(recording, store, "orchestrator", { worker });
  const { beforeStep } = links;
  const outcome = asOutcome(
    await drive(sender.pass(job), { ...hooks, boundary, call, beforeStep }),
  );
  recording.emit({ kind: "finish", worker, outcome });
  return outcome;
}

/** Hooks by which every commit enters the trace, with what the database says after it. */
export function observed(
  recording: Recording,
  store: Store,
  side: Side,
  owner: TransactionOwner,
): DriverHooks {
  const { protocol } = recording;
  return {
    store,
    now: () => recording.now(),
    freshId: () => recording.freshId(),
    async afterCommit(record) {
      const rows = await readRows(store, tablesOf(protocol, side));
      const seen = observe(protocol, side, rows);
      recording.emit({ kind: "transaction", ...owner, ...record, ...seen });
    },
  };
}
