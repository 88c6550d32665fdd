// A protocol's receiver on a database, as the backend of the HTTP service.

import { drive, onTheWallClock } from "../../driver/drive.ts";
import type { Store } from "../../driver/store.ts";
import type { JsonObject, Reply, Request } from "../../language/messages.ts";
import type { Protocol } from "../../language/protocol.ts";
import { asReply, handlerFor } from "../../language/rules.ts";
import { transaction } from "../../language/steps.ts";
import { receipts } from "../../protocols/receipts.ts";
import { expireReceipts, keepsReceipts, stampingReceipts } from "./expiry.ts";
import type { Backend } from "./routes.ts";

export class Warehouse implements Backend {
  readonly receiptSeconds: number | null;
  protected readonly store: Store;

  constructor(
    protected readonly protocol: Protocol,
    store: Store,
    receiptSeconds: number,
  ) {
    this.receiptSeconds = keepsReceipts(protocol) ? receiptSeconds : null;
    this.store = stampingReceipts(store, () => this.nowMs() + receiptSeconds * 1000);
  }

  async handle(request: Request): Promise<Reply | undefined> {
    const { tenant, key } = request;
    // A receipt ends when its lifetime does, not when the next sweep happens to come.
    if (this.receiptSeconds !== null) {
      await drive(expireReceipts(this.nowMs(), { tenant, key }), onTheWallClock(this.store));
    }
    return this.runReceiver(request);
  }

  async storedParameters(tenant: string, key: string): Promise<JsonObject | undefined> {
    const reading = transaction("read receipt", () => receipts.get({ tenant, key }));
    const receipt = await drive(reading, onTheWallClock(this.store));
    return receipt && JSON.parse(receipt.parameters);
  }

  /** Deletes the expired receipts that nobody has asked for again. */
  async sweep(around = onTheWallClock(this.store)): Promise<void> {
    let more = this.receiptSeconds !== null;
    while (more) ({ more } = await drive(expireReceipts(this.nowMs()), around));
  }

  protected async runReceiver(request: Request): Promise<Reply | undefined> {
    const handler = handlerFor(this.protocol.receiver, request);
    return asReply(await drive(handler, onTheWallClock(this.store)));
  }

  protected nowMs(): number {
    return Date.now();
  }
}
