// The relays and the warehouse of one real fault. Each asks this process before it takes a step, so
// a script (scripts.ts) decides the order of the steps.

import { type CaseSetup, readSide } from "../../driver/case.ts";
import type { Recorder } from "../../driver/recorder.ts";
import { effects } from "../../language/effects.ts";
import { defaultIntent } from "../../language/messages.ts";
import { isRecorded } from "../../language/observer.ts";
import type { Outcome } from "../../language/protocol.ts";
import { jobFor } from "../../language/rules.ts";
import type { Children, RemoteChild } from "../../multi-process/processes/children.ts";
import type { HttpPrograms } from "../../multi-process/processes/program.ts";
import type {
  RelayProcess,
  TracingRelayParent,
} from "../../multi-process/processes/relay-process.ts";
import { functionsOf } from "../../multi-process/processes/remote-recording.ts";
import { addressOf } from "../../multi-process/processes/shared-case.ts";
import type {
  TracingWarehouseParent,
  WarehouseProcess,
} from "../../multi-process/processes/warehouse-process.ts";
import { exchange, type HttpRequest } from "../../multi-process/service/http.ts";

const MAX_PASSES = 10;

/** What happens to the first request to reserve that a pass sends. Each hook can hold it there. */
interface RequestHooks {
  /** Gives the port that the request goes to instead of the warehouse's. */
  beforeSending?(request: number): Promise<number | undefined>;
  beforeHandling?(): Promise<void>;
  beforeEffectCommits?(request: number): Promise<void>;
  readonly losesReply?: boolean;
}

interface Relay {
  readonly child: RemoteChild<RelayProcess>;
  readonly opened: Promise<void>;
  hooks?: RequestHooks;
}

export class FaultProcesses {
  /** For each request, the HTTP status or socket error that its sender got. */
  readonly wire: (number | string)[] = [];
  private readonly hooksByRequest = new Map<number, RequestHooks>();
  private readonly relays: Relay[] = [];
  private warehouse: { child: RemoteChild<WarehouseProcess>; port: Promise<number> };
  /** Scripts let one request travel at a time, so HTTP need not carry its number. */
  private travelling = 0;

  constructor(
    private readonly children: Children,
    private readonly programs: HttpPrograms,
    private readonly setup: CaseSetup,
    private readonly recorder: Recorder,
    workers: number,
  ) {
    this.warehouse = this.startWarehouse();
    for (let worker = 1; worker <= workers; worker++) this.startRelay();
  }

  async pass(worker: number, hooks?: RequestHooks): Promise<Outcome> {
    const { setup } = this;
    const relay = this.relays[worker - 1];
    if (!relay) throw new Error(`There is no worker ${worker}.`);
    relay.hooks = hooks;
    const rows = await readSide(setup, "orchestrator");
    const job = jobFor(
      defaultIntent,
      worker,
      !isRecorded(setup.protocol.sender, rows, defaultIntent.id),
    );
    await relay.opened;
    return relay.child.remote.pass(worker, job);
  }

  /** Goes on from the outcome of a pass, without faults, until the worker is finished. */
  async retry(worker: number, outcome: Outcome): Promise<void> {
    for (let passes = 0, last = outcome; last !== "finished"; passes++) {
      if (passes === MAX_PASSES) throw new Error(`Worker ${worker} never finishes.`);
      last = await this.pass(worker);
    }
  }

  async deliver(request: number, http: HttpRequest): Promise<void> {
    this.travelling = request;
    await exchange(await this.warehouse.port, http);
  }

  /**
   * Kills the warehouse and starts a new one. The relay may see its connection break before we have
   * recorded the kill. So `called` waits for the new port, which keeps the trace in one order.
   */
  killWarehouse(request: number): Promise<number> {
    const { child } = this.warehouse;
    const port = child.kill().then((signal) => {
      this.recorder.emit({ kind: "receiver-crash", request, signal });
      this.warehouse = this.startWarehouse();
      return this.warehouse.port;
    });
    this.warehouse = { child, port };
    return port;
  }

  async letTimePass(seconds: number): Promise<void> {
    this.recorder.wait(seconds);
    await this.warehouse.child.remote.skipTo(this.recorder.clock);
  }

  private startRelay(): void {
    const { recorder, setup } = this;
    const child = this.children.start<RelayProcess>(this.programs.relay, {
      ...functionsOf(recorder),
      portFor: async ({ kind }, request) => {
        if (kind === "reserve" && relay.hooks) this.hooksByRequest.set(request, relay.hooks);
        const detour = await this.hooksByRequest.get(request)?.beforeSending?.(request);
        this.travelling = request;
        return detour ?? this.warehouse.port;
      },
      called: async (request, { wire }) => {
        this.wire[request - 1] = wire;
        // The service refused it before the receiver, which records arrivals, could see it.
        if (wire === 409) recorder.emit({ kind: "receive", request });
        await this.warehouse.port;
      },
    } satisfies TracingRelayParent);
    const opened = child.remote.open(setup.protocol.name, addressOf(setup, "orchestrator"));
    const relay: Relay = { child, opened };
    this.relays.push(relay);
  }

  private startWarehouse(): FaultProcesses["warehouse"] {
    const { recorder, setup } = this;
    const child = this.children.start<WarehouseProcess>(this.programs.warehouse, {
      ...functionsOf(recorder),
      received: async () => {
        const request = this.travelling;
        recorder.emit({ kind: "receive", request });
        await this.hooksByRequest.get(request)?.beforeHandling?.();
        return request;
      },
      beforeCommit: async (request, { statements }) => {
        if (!statements.some(({ operation }) => operation.table === effects.name)) return;
        await this.hooksByRequest.get(request)?.beforeEffectCommits?.(request);
      },
      doing() {},
      mayReply: (body, request) => {
        if (!this.hooksByRequest.get(request)?.losesReply) return true;
        recorder.emit({ kind: "lost-reply", worker: 1, request, body });
        return false;
      },
    } satisfies TracingWarehouseParent);
    const address = addressOf(setup, "warehouse");
    return { child, port: child.remote.open(setup.protocol.name, address, true) };
  }
}
