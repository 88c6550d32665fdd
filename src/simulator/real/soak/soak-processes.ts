// The processes of a soak: what each is doing, and a replacement for each that is killed.

import { workerName } from "../../language/rules.ts";
import type { CaseSetup } from "../../live/cases/case-setup.ts";
import type { Activity } from "../processes/activity.ts";
import type { Children } from "../processes/children.ts";
import { type Deferred, deferred } from "../processes/deferred.ts";
import type { RemoteChild } from "../processes/remote-child.ts";
import { addressOf } from "../processes/shared-case.ts";
import type { Settings } from "./settings.ts";
import type { SoakRelay, SoakRelayParent } from "./soak-relay.ts";
import type { SoakWarehouse, SoakWarehouseParent } from "./soak-warehouse.ts";

/** Relays are numbered from 0. */
export type Victim = number | "warehouse";

interface Member<Remote extends object> {
  readonly child: RemoteChild<Remote>;
  readonly died: Deferred<void>;
}

export class SoakProcesses {
  droppedReplies = 0;
  private readonly relays: Member<SoakRelay>[];
  private warehouse: RemoteChild<SoakWarehouse>;
  private port = deferred<number>();
  private readonly activities = new Map<Victim, Activity>();
  private countdown?: { readonly victim: Victim; steps: number; readonly reached: Deferred<void> };
  private seedsDrawn = 0;

  constructor(
    private readonly children: Children,
    private readonly programs: { relay: string; warehouse: string },
    private readonly setup: CaseSetup,
    private readonly settings: Settings,
  ) {
    this.warehouse = this.startWarehouse();
    this.relays = Array.from({ length: settings.relays }, (_, index) => this.startRelay(index));
  }

  async ready(): Promise<void> {
    await Promise.all([this.port.promise, ...this.relays.map(({ child }) => child.remote.ready())]);
  }

  /** Resolves when each relay has either found no pending row or been killed. */
  async drain(): Promise<void> {
    const { name } = this.setup.protocol;
    const address = addressOf(this.setup, "orchestrator");
    await Promise.all(
      this.relays.map(({ child, died }, index) =>
        Promise.race([
          child.remote.drain(name, address, workerName(index + 1), this.nextSeed()),
          died.promise,
        ]),
      ),
    );
  }

  /** Resolves when the victim has begun that many more steps of work. */
  afterSteps(victim: Victim, steps: number): Promise<void> {
    this.countdown = { victim, steps, reached: deferred() };
    return this.countdown.reached.promise;
  }

  /** Kills the victim, starts its replacement, and says what it was doing when it died. */
  async kill(victim: Victim): Promise<Activity> {
    const relay = victim === "warehouse" ? undefined : this.relays[victim];
    if (!relay) this.port = deferred();
    await (relay?.child ?? this.warehouse).kill();
    const last = this.activities.get(victim) ?? "idle";
    this.activities.delete(victim);
    relay?.died.resolve();
    if (victim === "warehouse") this.warehouse = this.startWarehouse();
    else this.relays[victim] = this.startRelay(victim);
    return last;
  }

  private note(member: Victim, activity: Activity): void {
    this.activities.set(member, activity);
    const { countdown } = this;
    if (countdown?.victim === member && activity !== "idle" && --countdown.steps === 0) {
      countdown.reached.resolve();
    }
  }

  private startRelay(index: number): Member<SoakRelay> {
    const child = this.children.start<SoakRelay>(this.programs.relay, {
      doing: (activity) => this.note(index, activity),
      warehousePort: () => this.port.promise,
    } satisfies SoakRelayParent);
    return { child, died: deferred() };
  }

  private startWarehouse(): RemoteChild<SoakWarehouse> {
    const { setup, settings } = this;
    const child = this.children.start<SoakWarehouse>(this.programs.warehouse, {
      doing: (activity) => this.note("warehouse", activity),
      droppedReply: () => void this.droppedReplies++,
    } satisfies SoakWarehouseParent);
    void child.remote
      .open(
        setup.protocol.name,
        addressOf(setup, "warehouse"),
        settings.dropPercent,
        this.nextSeed(),
      )
      .then(this.port.resolve);
    return child;
  }

  private nextSeed(): string {
    return `${this.settings.seed}/${this.seedsDrawn++}`;
  }
}
