// The warehouse of the soak: the HTTP service, dropping some replies after their commit.
import type { Reply, Request } from "../../language/messages.ts";
import { tablesOf } from "../../language/observer.ts";
import { type Address, databaseAt } from "../../live/stores/address.ts";
import { resolveProtocol } from "../../protocols/catalog.ts";
import { type Activity, ActivityReporter } from "../processes/activity.ts";
import { connectToParent, reportFailure } from "../processes/parent.ts";
import { seededRandom } from "../processes/random.ts";
import { DEFAULT_RECEIPT_SECONDS } from "../service/contract.ts";
import { withExpiries } from "../service/expiry.ts";
import type { Backend } from "../service/routes.ts";
import { startService } from "../service/server.ts";
import { Warehouse } from "../service/warehouse.ts";

export interface SoakWarehouse {
  /** Gives the port. */
  open(protocolName: string, address: Address, dropPercent: number, seed: string): Promise<number>;
}

export interface SoakWarehouseParent {
  doing(activity: Activity): void;
  droppedReply(): void;
}

export function main(): void {
  const reporter = new ActivityReporter((activity) => parent.doing.asEvent(activity));
  const parent = connectToParent<SoakWarehouseParent, SoakWarehouse>({
    async open(protocolName, address, dropPercent, seed): Promise<number> {
      const protocol = withExpiries(resolveProtocol(protocolName));
      const store = await databaseAt(address, tablesOf(protocol, "warehouse")).connect();
      const warehouse = new Warehouse(protocol, reporter.watching(store), DEFAULT_RECEIPT_SECONDS);
      const random = seededRandom(seed);
      const handle = async (request: Request): Promise<Reply | undefined> => {
        const reply = await warehouse.handle(request);
        if (random() * 100 >= dropPercent) return reply;
        void parent.droppedReply.asEvent();
        return undefined;
      };
      const backend: Backend = {
        receiptSeconds: warehouse.receiptSeconds,
        storedParameters: (tenant, key) => warehouse.storedParameters(tenant, key),
        handle: (request) => reporter.during("between steps", () => handle(request)),
      };
      return (await startService(backend, 0, reportFailure)).port;
    },
  });
}
