// A relay of the soak: it picks a pending row and runs the protocol's usual pass on it.

import { type Reply, type Request, UNKNOWN } from "../../language/messages.ts";
import { transaction } from "../../language/steps.ts";
import { drive, onTheWallClock } from "../../live/cases/drive.ts";
import { type Address, databaseAt } from "../../live/stores/address.ts";
import { withStore } from "../../model/store.ts";
import { resolveProtocol } from "../../protocols/catalog.ts";
import { outbox } from "../../protocols/outbox.ts";
import { type Activity, ActivityReporter } from "../processes/activity.ts";
import { connectToParent } from "../processes/parent.ts";
import { seededRandom, shuffled } from "../processes/random.ts";
import { callWarehouse } from "../service/client.ts";

export interface SoakRelay {
  ready(): void;
  /** Works until no row is pending. */
  drain(protocolName: string, orchestrator: Address, worker: string, seed: string): Promise<void>;
}

export interface SoakRelayParent {
  doing(activity: Activity): void;
  /** Waits while the warehouse is down. */
  warehousePort(): Promise<number>;
}

export function main(): void {
  const reporter = new ActivityReporter((activity) => parent.doing.asEvent(activity));
  let port: number | undefined;

  async function call(request: Request): Promise<Reply> {
    port ??= await parent.warehousePort();
    const { reply } = await callWarehouse(port, request);
    if (!reply) port = undefined;
    return reply ?? UNKNOWN;
  }

  const parent = connectToParent<SoakRelayParent, SoakRelay>({
    ready() {},
    async drain(protocolName, orchestrator, worker, seed): Promise<void> {
      const { sender } = resolveProtocol(protocolName);
      const random = seededRandom(seed);
      port = undefined;
      await withStore(databaseAt(orchestrator, sender.tables), async (store) => {
        const around = {
          ...onTheWallClock(reporter.watching(store)),
          call: (request: Request) => reporter.during("in a call", () => call(request)),
        };
        for (;;) {
          const listing = transaction("list pending", () => outbox.select({ status: "pending" }));
          const pending = await drive(listing, onTheWallClock(store));
          if (pending.length === 0) return;
          // No row is claimed, so relays collide. Each goes its own way, so that they also work apart.
          for (const { intent } of shuffled(pending, random)) {
            const pass = sender.pass({ worker, intentId: intent });
            await reporter.during("between steps", () => drive(pass, around));
          }
        }
      });
    },
  });
}
