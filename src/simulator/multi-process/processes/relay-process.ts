// A sender that calls the warehouse over HTTP, and asks its parent where and when.
import type { BirpcReturn } from "birpc";
import { tracedPass } from "../../driver/actors.ts";
import { drive, onTheWallClock } from "../../driver/drive.ts";
import type { Address, Store } from "../../driver/store.ts";
import { databaseAt } from "../../in-process/stores/address.ts";
import { type Reply, type Request, UNKNOWN } from "../../language/messages.ts";
import type { Job, Outcome, Protocol } from "../../language/protocol.ts";
import { transaction } from "../../language/steps.ts";
import { resolveProtocol } from "../../protocols/catalog.ts";
import { outbox } from "../../protocols/outbox.ts";
import { type Call, callWarehouse } from "../service/client.ts";
import { type Activity, ActivityReporter } from "./activity.ts";
import { connectToParent } from "./parent.ts";
import { seededRandom, shuffled } from "./random.ts";
import { type RecordingFunctions, remoteRecording } from "./remote-recording.ts";

export interface RelayProcess {
  open(protocolName: string, orchestrator: Address): Promise<void>;
  /** One pass, written into the parent's trace. It needs a `TracingRelayParent`. */
  pass(worker: number, job: Job): Promise<Outcome>;
  /** Works until no row is pending, with no trace. It needs a `DrainingRelayParent`. */
  drain(worker: string, seed: string): Promise<void>;
}

export interface TracingRelayParent extends RecordingFunctions {
  portFor(body: Request, request: number): Promise<number>;
  called(request: number, call: Call): void;
}

export interface DrainingRelayParent {
  doing(activity: Activity): void;
  /** Waits while the warehouse is down. */
  warehousePort(): Promise<number>;
}

let protocol: Protocol;
let store: Store;
let port: number | undefined;
let parent: BirpcReturn<TracingRelayParent & DrainingRelayParent, RelayProcess>;
const reporter = new ActivityReporter((activity) => parent.doing.asEvent(activity));

export function main(): void {
  parent = connectToParent({ open, pass, drain });
}

async function open(protocolName: string, orchestrator: Address): Promise<void> {
  protocol = resolveProtocol(protocolName);
  store = await databaseAt(orchestrator, protocol.sender.tables).connect();
}

function pass(worker: number, job: Job): Promise<Outcome> {
  return tracedPass(remoteRecording(parent, protocol), store, worker, job, {
    async transport(body, request) {
      const call = await callWarehouse(await parent.portFor(body, request), body);
      await parent.called(request, call);
      return call.reply;
    },
    reach() {},
  });
}

async function drain(worker: string, seed: string): Promise<void> {
  const random = seededRandom(seed);
  const hooks = {
    ...onTheWallClock(reporter.watching(store)),
    call: (request: Request) => reporter.during("in a call", () => callUntraced(request)),
  };
  port = undefined;
  for (;;) {
    const listing = transaction("list pending", () => outbox.select({ status: "pending" }));
    const pending = await drive(listing, onTheWallClock(store));
    if (pending.length === 0) return;
    // No row is claimed, so relays may send the same one. Each shuffles its rows, so that they
    // often do not.
    for (const { intent } of shuffled(pending, random)) {
      const steps = protocol.sender.pass({ worker, intentId: intent });
      await reporter.during("between steps", () => drive(steps, hooks));
    }
  }
}

async function callUntraced(request: Request): Promise<Reply> {
  port ??= await parent.warehousePort();
  const { reply } = await callWarehouse(port, request);
  if (!reply) port = undefined;
  return reply ?? UNKNOWN;
}
