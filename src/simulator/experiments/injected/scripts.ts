// One script for each real fault. A script says which process moves next, and waits until it has.
// It never sleeps, so the result does not depend on the machine's speed.
import deferred from "p-defer";
import { DEFAULT_RECEIPT_SECONDS } from "../../multi-process/service/contract.ts";
import type { FaultProcesses } from "./fault-processes.ts";
import type { Gateway } from "./gateway.ts";

/** Just long enough for a receipt to expire. */
export const LONG_WAIT_SECONDS = DEFAULT_RECEIPT_SECONDS + 1;

async function closeSocket(processes: FaultProcesses): Promise<void> {
  await processes.retry(1, await processes.pass(1, { losesReply: true }));
}

async function holdRequest(processes: FaultProcesses, gateway: Gateway): Promise<void> {
  let held = 0;
  const outcome = await processes.pass(1, {
    async beforeSending(request) {
      held = request;
      return gateway.port;
    },
  });
  await processes.retry(1, outcome);
  await processes.deliver(held, await gateway.held);
}

async function killWarehouse(processes: FaultProcesses): Promise<void> {
  const outcome = await processes.pass(1, {
    async beforeEffectCommits(request) {
      await processes.killWarehouse(request);
    },
  });
  await processes.retry(1, outcome);
}

/** The second relay makes a whole pass while the warehouse is busy with the first one's request. */
async function overlapRelays(processes: FaultProcesses): Promise<void> {
  const [arrived, mayGoOn] = [deferred<void>(), deferred<void>()];
  const first = processes.pass(1, {
    beforeHandling() {
      arrived.resolve();
      return mayGoOn.promise;
    },
  });
  await arrived.promise;
  const second = await processes.pass(2);
  mayGoOn.resolve();
  await processes.retry(1, await first);
  await processes.retry(2, second);
}

async function expireReceipt(processes: FaultProcesses): Promise<void> {
  const outcome = await processes.pass(1, { losesReply: true });
  await processes.letTimePass(LONG_WAIT_SECONDS);
  await processes.retry(1, outcome);
}

export const scripts = {
  "socket-closed": closeSocket,
  "request-held": holdRequest,
  "warehouse-killed": killWarehouse,
  "two-relays": overlapRelays,
  "receipt-expired": expireReceipt,
} satisfies Record<string, (processes: FaultProcesses, gateway: Gateway) => Promise<void>>;

export type RealFault = keyof typeof scripts;

export const realFaults = Object.keys(scripts) as readonly RealFault[];

export function workersFor(fault: RealFault): number {
  return fault === "two-relays" ? 2 : 1;
}
