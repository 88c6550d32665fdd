// The machine runs a protocol one step at a time, and can go on from any earlier state. This class
// holds the protocol and the caches that all its states share. state.ts says what a state is, and
// transition.ts what each step does. All of it also runs in the browser.
import { cached } from "../../../common/cached.ts";
import { copyOf, ERROR, type Intent, type Request } from "../../language/messages.ts";
import { intentsOf, isRecorded, tablesOf } from "../../language/observer.ts";
import type { Job, Protocol, Receiver, Sender, Side } from "../../language/protocol.ts";
import { handlerFor, jobFor, relayJob, workerName } from "../../language/rules.ts";
import type { Steps } from "../../language/steps.ts";
import { isBuiltIn } from "../../protocols/catalog.ts";
import {
  Behaviours,
  DRAWS_IDS,
  READS_CLOCK,
  READS_EFFECTS,
  READS_WORKER,
} from "../database/behaviours.ts";
import { Engine, type Version } from "../database/engine.ts";
import { Histories, type Point } from "./history.ts";
import { MAX_WORKERS } from "./schedule.ts";
import { type State, threadAt } from "./state.ts";

type Hooks = NonNullable<Sender["on"] & Receiver["on"]>;

export class Machine {
  readonly intents: readonly Intent[];
  /**
   * The `on` functions of both sides, and the sender's delay. Every protocol is an object of another
   * shape, so V8 would compile the steps again for each if they read these from the protocol.
   */
  readonly hooks: Hooks;
  readonly retryDelaySeconds: number;
  readonly behaviours: Behaviours = new Behaviours();
  readonly engines: Readonly<Record<Side, Engine>>;
  readonly histories: Histories = new Histories(({ kind }) => {
    if (kind === "now") this.behaviours.note(READS_CLOCK);
    if (kind === "fresh-id") this.behaviours.note(DRAWS_IDS);
  });
  /**
   * A symmetry reduction: states that differ only in which worker is which count as one. That is
   * valid only while no pass reads `job.worker`.
   */
  workersAreAlike = false;
  /**
   * Whether `crash-before-commit` uses up the log ids that it draws. PostgreSQL does, SQLite not.
   */
  leavesGaps = false;
  private readonly handlers = new Map<Request, Point>();
  private readonly betweenPassesAt = new Map<Version, "asked" | "idle">();

  constructor(readonly protocol: Protocol) {
    const { sender, receiver } = protocol;
    this.intents = intentsOf(protocol);
    this.hooks = {
      crash: sender.on?.crash,
      timeout: sender.on?.timeout,
      "lease-expiry": sender.on?.["lease-expiry"],
      "receiver-crash": receiver.on?.["receiver-crash"],
      "receipt-expiry": receiver.on?.["receipt-expiry"],
    };
    this.retryDelaySeconds = sender.retryDelaySeconds ?? 0;
    const engineOf = (side: Side): Engine => new Engine(tablesOf(protocol, side), this.behaviours);
    this.engines = { orchestrator: engineOf("orchestrator"), warehouse: engineOf("warehouse") };
    this.startAfresh();
  }

  /** Forgets what earlier searches learnt, so that they cannot change the states of this one. */
  startAfresh(): void {
    this.behaviours.forgetStatements();
    // A reader's code may compare two names of effects, such as "R-1" and "R-2". We cannot see
    // that, so we assume it.
    if (!isBuiltIn(this.protocol)) this.behaviours.note(READS_EFFECTS);
    if (this.hooks.crash || this.hooks.timeout) this.behaviours.note(READS_WORKER);
  }

  start(workers: number): State {
    const orchestrator = this.engines.orchestrator.first;
    const hasCallers = this.protocol.sender.record !== undefined;
    return {
      workers: Array(workers).fill(this.betweenPasses(orchestrator)),
      renames: Array(workers).fill(0),
      callers: hasCallers ? this.intents.map((intent) => threadAt(this.callerOf(intent))) : [],
      flights: [],
      chores: [],
      orchestrator,
      warehouse: this.engines.warehouse.first,
      clock: 0,
      freshIds: 0,
      requestsSent: 0,
      choresBegun: 0,
    };
  }

  /**
   * How a worker starts its next pass. With a single intent and no `record`, it is handed the
   * intent ("asked") only while the orchestrator has no record of it.
   */
  betweenPasses(orchestrator: Version): "asked" | "idle" {
    return cached(this.betweenPassesAt, orchestrator, () => {
      const { sender } = this.protocol;
      const isKnown = sender.record || isRecorded(sender, orchestrator.rows, this.firstIntent.id);
      return isKnown ? "idle" : "asked";
    });
  }

  passOf(worker: number, isAsked: boolean, renames = 0): Point {
    const number = this.workersAreAlike ? 1 : worker;
    // A number is a quicker key than a string.
    const key = (isAsked ? 1 : -1) * (number + MAX_WORKERS * renames);
    return this.histories.root(
      key,
      () => this.protocol.sender.pass(this.jobOf(workerName(number, renames), isAsked)),
      "try again",
    );
  }

  callerOf(intent: Intent): Point {
    return this.histories.root(
      intent,
      () => this.protocol.sender.record?.(copyOf(intent)) as Steps<unknown>,
      "try again",
    );
  }

  handlerOf(body: Request): Point {
    return cached(this.handlers, body, () =>
      this.histories.root(
        JSON.stringify(body),
        () => handlerFor(this.protocol.receiver, body),
        ERROR,
      ),
    );
  }

  private get firstIntent(): Intent {
    return this.intents[0] as Intent;
  }

  private jobOf(name: string, isAsked: boolean): Job {
    const job = this.protocol.sender.record
      ? relayJob(1)
      : jobFor(isAsked ? copyOf(this.firstIntent) : this.firstIntent, 1, isAsked);
    const { behaviours } = this;
    return Object.defineProperty(job, "worker", {
      get(): string {
        behaviours.note(READS_WORKER);
        return name;
      },
    });
  }
}
