// The HTTP service, stopping at each step of a request for its parent's word. The handshakes go
// over the channel to the parent: nothing in HTTP can reach them.
import type { BirpcReturn } from "birpc";
import type { Reply, Request } from "../../language/messages.ts";
import { tablesOf } from "../../language/observer.ts";
import { observed, type Recording, tracedTransactions } from "../../live/cases/actors.ts";
import { type Address, databaseAt } from "../../live/stores/address.ts";
import type { Store } from "../../model/store.ts";
import { resolveProtocol } from "../../protocols/catalog.ts";
import type { TransactionRecord } from "../../trace/trace.ts";
import { DEFAULT_RECEIPT_SECONDS } from "../service/contract.ts";
import { withExpiries } from "../service/expiry.ts";
import { startService } from "../service/server.ts";
import { Warehouse } from "../service/warehouse.ts";
import { connectToParent, reportFailure } from "./parent.ts";
import { type RecordingFunctions, remoteRecording } from "./remote-recording.ts";

export interface WarehouseProcess {
  /** Gives the port. */
  open(protocolName: string, address: Address, intentId: string): Promise<number>;
  /** Sets its clock, and deletes the receipts that have expired by then. */
  skipTo(seconds: number): Promise<void>;
}

export interface WarehouseParent extends RecordingFunctions {
  /** Gives the request's number. */
  received(): Promise<number>;
  beforeCommit(request: number, record: TransactionRecord): Promise<void>;
  /** Says whether to send the reply, or to close the socket. */
  mayReply(request: number, reply: Reply): boolean;
}

type Parent = BirpcReturn<WarehouseParent, WarehouseProcess>;

class SupervisedWarehouse extends Warehouse {
  private seconds = 0;

  constructor(
    private readonly parent: Parent,
    private readonly recording: Recording,
    store: Store,
  ) {
    super(recording.protocol, store, DEFAULT_RECEIPT_SECONDS);
  }

  skipTo(seconds: number): Promise<void> {
    this.seconds = seconds;
    return this.sweep(observed(this.recording, this.store, "warehouse", {}));
  }

  protected override async runReceiver(body: Request): Promise<Reply | undefined> {
    const request = await this.parent.received();
    const reply = await tracedTransactions(this.recording, this.store, body, request, (record) =>
      this.parent.beforeCommit(request, record),
    );
    return (await this.parent.mayReply(request, reply)) ? reply : undefined;
  }

  protected override nowMs(): number {
    return this.seconds * 1000;
  }
}

export function main(): void {
  let warehouse: SupervisedWarehouse;
  const parent: Parent = connectToParent<WarehouseParent, WarehouseProcess>({
    async open(protocolName, address, intentId) {
      const protocol = withExpiries(resolveProtocol(protocolName));
      const store = await databaseAt(address, tablesOf(protocol, "warehouse")).connect();
      warehouse = new SupervisedWarehouse(
        parent,
        remoteRecording(parent, protocol, intentId),
        store,
      );
      return (await startService(warehouse, 0, reportFailure)).port;
    },
    skipTo: (seconds) => warehouse.skipTo(seconds),
  });
}
