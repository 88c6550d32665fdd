// The HTTP service, which asks its parent before each step of a request. These handshakes go over
// the channel to the parent, so nothing in HTTP can reach them.
import type { BirpcReturn } from "birpc";
import { observed, type Recording } from "../../driver/actors.ts";
import { drive } from "../../driver/drive.ts";
import type { Address, Store } from "../../driver/store.ts";
import { databaseAt } from "../../in-process/stores/address.ts";
import type { Reply, Request } from "../../language/messages.ts";
import { tablesOf } from "../../language/observer.ts";
import type { Protocol } from "../../language/protocol.ts";
import { asReply, handlerFor } from "../../language/rules.ts";
import { resolveProtocol } from "../../protocols/catalog.ts";
import type { TransactionRecord } from "../../trace/trace.ts";
import { DEFAULT_RECEIPT_SECONDS } from "../service/contract.ts";
import { withExpiries } from "../service/expiry.ts";
import { startService } from "../service/server.ts";
import { Warehouse } from "../service/warehouse.ts";
import { type Activity, ActivityReporter } from "./activity.ts";
import { connectToParent, reportFailure } from "./parent.ts";
import { type RecordingFunctions, remoteRecording } from "./remote-recording.ts";

export interface WarehouseProcess {
  /**
   * Starts the service, and gives its port. With `isTraced`, the parent must be a
   * `TracingWarehouseParent`, and time passes only through `skipTo`.
   */
  open(protocolName: string, address: Address, isTraced?: boolean): Promise<number>;
  /** Sets its clock, and deletes the receipts that have expired by then. */
  skipTo(seconds: number): Promise<void>;
}

export interface WarehouseParent {
  doing(activity: Activity): void;
  /** Says whether to send the reply, or to close the socket. */
  mayReply(reply: Reply, request: number): boolean;
}

export interface TracingWarehouseParent extends WarehouseParent, RecordingFunctions {
  /** Gives the request's number. */
  received(): Promise<number>;
  beforeCommit(request: number, record: TransactionRecord): Promise<void>;
}

class SupervisedWarehouse extends Warehouse {
  private seconds = 0;

  constructor(
    protocol: Protocol,
    store: Store,
    private readonly recording?: Recording,
  ) {
    super(protocol, reporter.watching(store), DEFAULT_RECEIPT_SECONDS);
  }

  skipTo(seconds: number): Promise<void> {
    this.seconds = seconds;
    const owner = { cause: "receipt-expiry" } as const;
    return this.sweep(this.recording && observed(this.recording, this.store, "warehouse", owner));
  }

  override handle(request: Request): Promise<Reply | undefined> {
    return reporter.during("between steps", () => super.handle(request));
  }

  protected override async runReceiver(body: Request): Promise<Reply | undefined> {
    const request = this.recording ? await parent.received() : 0;
    const reply = this.recording
      ? await this.runTraced(this.recording, body, request)
      : await super.runReceiver(body);
    return reply && (await parent.mayReply(reply, request)) ? reply : undefined;
  }

  private async runTraced(recording: Recording, body: Request, request: number): Promise<Reply> {
    const reply = await drive(handlerFor(this.protocol.receiver, body), {
      ...observed(recording, this.store, "warehouse", { request }),
      beforeCommit: (record) => parent.beforeCommit(request, record),
    });
    return asReply(reply);
  }

  protected override nowMs(): number {
    return this.recording ? this.seconds * 1000 : super.nowMs();
  }
}

let warehouse: SupervisedWarehouse;
let parent: BirpcReturn<TracingWarehouseParent, WarehouseProcess>;
const reporter = new ActivityReporter((activity) => parent.doing.asEvent(activity));

export function main(): void {
  parent = connectToParent({ open, skipTo: (seconds: number) => warehouse.skipTo(seconds) });
}

async function open(name: string, address: Address, isTraced?: boolean): Promise<number> {
  const protocol = withExpiries(resolveProtocol(name));
  const store = await databaseAt(address, tablesOf(protocol, "warehouse")).connect();
  const recording = isTraced ? remoteRecording(parent, protocol) : undefined;
  warehouse = new SupervisedWarehouse(protocol, store, recording);
  return (await startService(warehouse, 0, reportFailure)).port;
}
