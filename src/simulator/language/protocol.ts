import type { Intent, Reply, Request } from "./messages.ts";
import type { Rows, TableSchema } from "./rows.ts";
import type { Steps } from "./steps.ts";

/** All that a pass knows when it starts. */
export interface Job {
  readonly worker: string;
  /** With one intent. A relay of several finds its work in the tables. */
  readonly intentId: string;
  /** The caller submits only while nothing is recorded. Later passes have the stored row alone. */
  readonly submitted?: Intent;
}

export type Outcome = "finished" | "try again";
export type Pass = Steps<Outcome>;
export type Handler = Steps<Reply>;

export interface Sender {
  /** The first table with the columns `intent` and `status` is the one that the observer reads. */
  readonly tables: readonly TableSchema[];
  readonly pass: (job: Job) => Pass;
  /** With several intents: what the caller of each one does. `pass` is then the relay alone. */
  readonly record?: (intent: Intent) => Steps<unknown>;
  /** The status that claims success: "done" unless named here. */
  readonly done?: string;
  /** How far the simulated clock moves between one pass and the next. */
  readonly retryDelaySeconds?: number;
  /** The most that the fault `pause` moves the clock: a year unless stated here. */
  readonly longestPauseSeconds?: number;
  /** Transactions that run when a worker dies or gives up, or when a lease expires. */
  readonly on?: {
    readonly crash?: (worker: string) => Steps<unknown>;
    readonly timeout?: (worker: string) => Steps<unknown>;
    readonly "lease-expiry"?: () => Steps<unknown>;
  };
}

export interface Receiver {
  /** Its tables beside `effects`, which every warehouse has. */
  readonly tables: readonly TableSchema[];
  readonly reserve?: (request: Request) => Handler;
  readonly lookup?: (request: Request) => Handler;
  /** Handlers for requests of any other kind. */
  readonly handlers?: Readonly<Record<string, (request: Request) => Handler>>;
  /** Transactions that run when a handler dies, or when receipts expire. */
  readonly on?: {
    readonly "receiver-crash"?: (request: Request) => Steps<unknown>;
    readonly "receipt-expiry"?: () => Steps<unknown>;
  };
}

export type ReservingReceiver = Receiver & Required<Pick<Receiver, "reserve">>;

/** The committed rows of both databases. */
export type AllRows = Readonly<Record<Side, Rows>>;
export type NamedProperties = Readonly<Record<string, (rows: AllRows) => boolean>>;

export interface Properties {
  readonly always?: NamedProperties;
  /** These must hold once everything has stopped. */
  readonly atRest?: NamedProperties;
  /** Some schedule must reach each of these, or the search proved nothing. */
  readonly sometimes?: NamedProperties;
  /** The default properties that do not apply to this protocol. */
  readonly without?: readonly string[];
}

export interface Protocol {
  readonly name: string;
  readonly sender: Sender;
  readonly receiver: Receiver;
  /** The intent to carry out, if not the reservation of one part. */
  readonly intent?: Intent;
  /** In place of `intent`, for a sender that has `record`. */
  readonly intents?: readonly Intent[];
  readonly properties?: Properties;
}

export type Side = "orchestrator" | "warehouse";
