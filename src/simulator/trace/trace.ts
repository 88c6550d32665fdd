// A trace is the list of events of one run, as plain JSON. This file has its format, and the
// questions that can be asked of it.
import type { Reply, Request } from "../language/messages.ts";
import { intentsOf } from "../language/observer.ts";
import type { Outcome, Protocol, Receiver, Sender, Side } from "../language/protocol.ts";
import { isRange, type OperationResult, type RowOperation } from "../language/rows.ts";

export interface Statement {
  readonly operation: RowOperation;
  readonly result: OperationResult;
}

/** Why the owner of a transaction got an error. After `lost-commit-reply`, it has committed. */
export type Failure = "failed-transaction" | "deadlock" | "lost-commit-reply";

export interface TransactionRecord {
  readonly name: string;
  readonly statements: readonly Statement[];
  readonly committed: boolean;
  readonly failure?: Failure;
}

/** What the observer read once the transaction had ended. With several intents, also by their ids. */
export type Observation =
  | {
      readonly side: "orchestrator";
      readonly status: string | null;
      readonly statuses?: Readonly<Record<string, string | null>>;
    }
  | {
      readonly side: "warehouse";
      readonly effects: number;
      readonly counts?: Readonly<Record<string, number>>;
    };

/** The name of one of a protocol's `on` functions. */
export type Cause = keyof NonNullable<Sender["on"]> | keyof NonNullable<Receiver["on"]>;

export const SIDE_OF_CAUSE: Readonly<Record<Cause, Side>> = {
  crash: "orchestrator",
  timeout: "orchestrator",
  "lease-expiry": "orchestrator",
  "receiver-crash": "warehouse",
  "receipt-expiry": "warehouse",
};

/** Exactly one of these is set. In a trace of 0.1.0, the transaction of an `on` function has none. */
export interface TransactionOwner {
  readonly worker?: number;
  readonly request?: number;
  /** Callers are numbered from 1, in the order of their intents. */
  readonly caller?: number;
  readonly cause?: Cause;
}

export type TransactionEvent = { readonly kind: "transaction" } & TransactionOwner &
  TransactionRecord &
  Observation;

/** One statement of a transaction that stays open. The transaction's own event lists it again. */
export interface StatementEvent extends TransactionOwner {
  readonly kind: "statement";
  readonly side: Side;
  readonly name: string;
  readonly operation: RowOperation;
  readonly result?: OperationResult;
  /** It has no result yet, since another transaction holds a lock. */
  readonly waits?: true;
}

/** Workers and requests are numbered from 1, requests in the order in which they were sent. */
interface Exchange {
  readonly worker: number;
  readonly request: number;
}

export type TraceEvent =
  | TransactionEvent
  | StatementEvent
  | ({ readonly kind: "read-clock"; readonly clock: number } & TransactionOwner)
  | { readonly kind: "pass"; readonly worker: number }
  | { readonly kind: "finish"; readonly worker: number; readonly outcome: Outcome }
  | { readonly kind: "boundary"; readonly worker: number; readonly boundary: number }
  /** `repeats` is the request of which the network, and not the worker, made this copy. */
  | ({ readonly kind: "send"; readonly body: Request; readonly repeats?: number } & Exchange)
  | { readonly kind: "receive"; readonly request: number }
  | ({ readonly kind: "reply"; readonly body: Reply } & Exchange)
  | ({ readonly kind: "lost-request" } & Exchange)
  /** The warehouse answered, and the sender never saw it. */
  | ({ readonly kind: "lost-reply"; readonly body: Reply } & Exchange)
  | ({ readonly kind: "timeout" } & Exchange)
  | ({ readonly kind: "error-reply" } & Exchange)
  | { readonly kind: "caller-crash"; readonly caller: number }
  | {
      readonly kind: "crash";
      readonly worker: number;
      readonly boundary?: number;
      /** The signal by which a real process ended. */
      readonly signal?: string;
      /** What `job.worker` holds from now on, if that changes. */
      readonly newName?: string;
    }
  | { readonly kind: "falling-ids" }
  | { readonly kind: "receiver-crash"; readonly request: number; readonly signal?: string }
  | {
      readonly kind: "wait";
      readonly seconds: number;
      readonly clock: number;
      readonly paused?: true;
    };

/** What every driver emits, and all that tables, diagrams and the playground read. */
export interface Trace {
  readonly format: 1;
  readonly protocol: string;
  readonly workers: number;
  /** The ids of the intents, if the protocol lists them or has callers. */
  readonly intents?: readonly string[];
  /** The status that claims success, if the sender names its own. */
  readonly done?: string;
  readonly events: readonly TraceEvent[];
}

export function traceOf(protocol: Protocol, workers: number, events: readonly TraceEvent[]): Trace {
  const { record, done } = protocol.sender;
  const namesIntents = protocol.intents !== undefined || record !== undefined;
  return {
    format: 1,
    protocol: protocol.name,
    workers,
    ...(namesIntents && { intents: intentsOf(protocol).map(({ id }) => id) }),
    ...(done !== undefined && { done }),
    events: withoutUndone(events),
  };
}

/** Drops a worker's "finished" if it crashes right after. It died before anyone could know that. */
function withoutUndone(events: readonly TraceEvent[]): TraceEvent[] {
  const finishes = new Map<number, TraceEvent>();
  const undone = new Set<TraceEvent | undefined>();
  for (const event of events) {
    if (event.kind === "finish" && event.outcome === "finished") finishes.set(event.worker, event);
    if (event.kind === "pass") finishes.delete(event.worker);
    if (event.kind === "crash") undone.add(finishes.get(event.worker));
  }
  return events.filter((event) => !undone.has(event));
}

export type EventOf<Kind extends TraceEvent["kind"]> = Extract<TraceEvent, { kind: Kind }>;

export function eventsOf<Kind extends TraceEvent["kind"]>(
  trace: Trace,
  kind: Kind,
): EventOf<Kind>[] {
  return trace.events.filter((event): event is EventOf<Kind> => event.kind === kind);
}

/** N when the trace ends: in all, or for the intent with this id. */
export function effectsAtEnd(trace: Trace, id?: string): number {
  const last = eventsOf(trace, "transaction").findLast((event) => event.side === "warehouse");
  return (id !== undefined && last?.counts ? last.counts[id] : last?.effects) ?? 0;
}

export function changedRows({ statements }: TransactionRecord): boolean {
  return statements.some(
    ({ operation, result }) => operation.op !== "get" && operation.op !== "select" && result,
  );
}

/** Whether it deletes rows by a range, as a handler does when it clears out old receipts. */
export function deletesByAge({ statements }: TransactionEvent): boolean {
  return statements.some(
    ({ operation, result }) =>
      operation.op === "delete" && result !== 0 && Object.values(operation.where).some(isRange),
  );
}

/** Whether it is the transaction of a lease expiry or a receipt expiry. */
export function isExpiry(event: TraceEvent): boolean {
  return event.kind === "transaction" && event.cause?.endsWith("-expiry") === true;
}
