// The processes of a soak: what each is doing, and a replacement for each that is killed.

import deferred, { type DeferredPromise } from "p-defer";
import type { CaseSetup } from "../../driver/case.ts";
import { workerName } from "../../language/rules.ts";
import type { Activity } from "../processes/activity.ts";
import type { Children, RemoteChild } from "../processes/children.ts";
import type { HttpPrograms } from "../processes/program.ts";
import { seededRandom } from "../processes/random.ts";
import type { DrainingRelayParent, RelayProcess } from "../processes/relay-process.ts";
import { addressOf } from "../processes/shared-case.ts";
import type { WarehouseParent, WarehouseProcess } from "../processes/warehouse-process.ts";
import type { Settings } from "./settings.ts";

/** Relays are numbered from 0. */
export type Victim = number | "warehouse";

interface Relay {
  readonly child: RemoteChild<RelayProcess>;
  readonly opened: Promise<void>;
  readonly died: DeferredPromise<void>;
}

export class SoakProcesses {
  droppedReplies = 0;
  private readonly relays: Relay[];
  private warehouse: RemoteChild<WarehouseProcess>;
  private port = deferred<number>();
  private readonly activities = new Map<Victim, Activity>();
  private countdown?: {
    readonly victim: Victim;
    steps: number;
    readonly reached: DeferredPromise<void>;
  };
  private seedsDrawn = 0;

  constructor(
    private readonly children: Children,
    private readonly programs: HttpPrograms,
    private readonly setup: CaseSetup,
    private readonly settings: Settings,
  ) {
    this.warehouse = this.startWarehouse();
    this.relays = Array.from({ length: settings.relays }, (_, index) => this.startRelay(index));
  }

  async ready(): Promise<void> {
    await Promise.all([this.port.promise, ...this.relays.map(({ opened }) => opened)]);
  }

  /** Resolves when each relay has either found no pending row or been killed. */
  async drain(): Promise<void> {
    await Promise.all(
      this.relays.map(({ child, opened, died }, index) =>
        Promise.race([
          opened.then(() => child.remote.drain(workerName(index + 1), this.nextSeed())),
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

  private startRelay(index: number): Relay {
    const child = this.children.start<RelayProcess>(this.programs.relay, {
      doing: (activity) => this.note(index, activity),
      warehousePort: () => this.port.promise,
    } satisfies DrainingRelayParent);
    const { setup } = this;
    const opened = child.remote.open(setup.protocol.name, addressOf(setup, "orchestrator"));
    return { child, opened, died: deferred() };
  }

  private startWarehouse(): RemoteChild<WarehouseProcess> {
    const { setup, settings } = this;
    const random = seededRandom(this.nextSeed());
    const child = this.children.start<WarehouseProcess>(this.programs.warehouse, {
      doing: (activity) => this.note("warehouse", activity),
      mayReply: () => {
        const drops = random() * 100 < settings.dropPercent;
        if (drops) this.droppedReplies++;
        return !drops;
      },
    } satisfies WarehouseParent);
    void child.remote
      .open(setup.protocol.name, addressOf(setup, "warehouse"))
      .then(this.port.resolve);
    return child;
  }

  private nextSeed(): string {
    return `${this.settings.seed}/${this.seedsDrawn++}`;
  }
}
