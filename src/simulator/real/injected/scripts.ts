// Each real fault, as the order in which it lets the processes move. No script sleeps.
import { cue } from "../processes/cue.ts";
import { DEFAULT_RECEIPT_SECONDS } from "../service/contract.ts";
import type { Gateway } from "./gateway.ts";
import type { Stage } from "./stage.ts";

/** Just long enough for a receipt to expire. */
export const LONG_WAIT_SECONDS = DEFAULT_RECEIPT_SECONDS + 1;

async function closeSocket(stage: Stage): Promise<void> {
  await stage.retry(1, await stage.pass(1, { losesReply: true }));
}

async function holdRequest(stage: Stage, gateway: Gateway): Promise<void> {
  let held = 0;
  const outcome = await stage.pass(1, {
    async beforeSending(request) {
      held = request;
      return gateway.port;
    },
  });
  await stage.retry(1, outcome);
  await stage.deliver(held, await gateway.held);
}

async function killWarehouse(stage: Stage): Promise<void> {
  const outcome = await stage.pass(1, {
    async beforeEffectCommits(request) {
      await stage.killWarehouse(request);
    },
  });
  await stage.retry(1, outcome);
}

/** The second relay makes a whole pass while the warehouse is busy with the first one's request. */
async function overlapRelays(stage: Stage): Promise<void> {
  const [arrived, mayGoOn] = [cue(), cue()];
  const first = stage.pass(1, {
    beforeHandling() {
      arrived.give();
      return mayGoOn.given;
    },
  });
  await arrived.given;
  const second = await stage.pass(2);
  mayGoOn.give();
  await stage.retry(1, await first);
  await stage.retry(2, second);
}

async function expireReceipt(stage: Stage): Promise<void> {
  const outcome = await stage.pass(1, { losesReply: true });
  await stage.letTimePass(LONG_WAIT_SECONDS);
  await stage.retry(1, outcome);
}

export const scripts = {
  "socket-closed": closeSocket,
  "request-held": holdRequest,
  "warehouse-killed": killWarehouse,
  "two-relays": overlapRelays,
  "receipt-expired": expireReceipt,
} satisfies Record<string, (stage: Stage, gateway: Gateway) => Promise<void>>;

export type RealFault = keyof typeof scripts;

export const realFaults = Object.keys(scripts) as readonly RealFault[];

export function workersFor(fault: RealFault): number {
  return fault === "two-relays" ? 2 : 1;
}
