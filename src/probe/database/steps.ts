// Learns the steps of a clean run, which are the database's answers, and stops a round at each.
import deferred from "p-defer";
import { count } from "../../common/wording.ts";
import { demand } from "../options.ts";
import { type Finding, isViolation, type NotRun } from "../result.ts";
import type { Relay } from "./relay.ts";
import type { Statement } from "./statement.ts";

/** A loop or a poll may repeat one statement without end. Its first repeats and its last are tried. */
const MAX_REPEATS = 3;
const MAX_STEPS = 100;

interface Step {
  /** The statement's shape, and how often the run has had it. Unnamed answers are only counted. */
  readonly id: string;
  /** The same by the statement's name, for one whose shape differs from run to run. */
  readonly roughId: string;
  readonly shape: string;
  readonly repeat: number;
  readonly name: string;
  readonly isNamed: boolean;
}

/** An answer that the database has given, and the subject has not heard. */
export interface HeldAnswer {
  release(): void;
  cut(): void;
}

/** The place at which one round is to be stopped. */
export interface Stop {
  /** As in "after INSERT INTO receipts, before INSERT INTO charges". */
  readonly words: string;
  /** It never resolves if the round does not come to the step. */
  readonly reached: Promise<HeldAnswer>;
  /** From now on, the step is not stopped. */
  cancel(): void;
}

export interface Runs {
  /** Runs the subject with no fault, until all its work is done. */
  clean(): Promise<unknown>;
  /** Lets some time pass with no request. A client has no such time. */
  idle?(): Promise<unknown>;
  round(stop: Stop): Promise<Finding>;
}

export class DatabaseSteps {
  readonly relay: Relay;
  readonly #isRequired: boolean;
  /** The shapes that also come with no request, such as those of a poll. */
  readonly #background = new Set<string>();
  /** Each step, with the words for its place. */
  #steps: Map<Step, string> | undefined;
  /** Whether a step may have been missed, because we could not tell which answer it was. */
  #isUnsure = false;

  /** `isRequired` says that the user named the database, so the subject must use it. */
  constructor(relay: Relay, isRequired: boolean) {
    this.relay = relay;
    this.#isRequired = isRequired;
  }

  /** Whether the subject also uses its database when it has no request. */
  get hasBackground(): boolean {
    return this.#background.size > 0;
  }

  /** Runs a round for each step, until one shows a violation. */
  async stopAtEach(runs: Runs): Promise<Finding | NotRun> {
    this.#steps ??= await this.#learn(runs);
    const tried: Finding[] = [];
    for (const [step, words] of this.#steps) {
      const finding = await this.#stopAt(step, words, runs);
      if (finding && isViolation(finding.outcome)) return finding;
      if (finding) tried.push(finding);
      else this.#steps.delete(step);
    }
    const worst = tried.find(({ outcome }) => outcome === "unresolved") ?? tried.at(-1);
    if (!worst) {
      demand(
        !this.#isRequired,
        "No statement of your code came through the probe. Your code must take the database's address from DATABASE_URL, or from {database} in its command.",
      );
      return { outcome: "not run", reason: "your code did not use DATABASE_URL" };
    }
    const finding = { ...worst, steps: tried.length };
    if (!this.#isUnsure) return finding;
    const note = `The probe stopped at ${count(tried.length, "answer")} of the database, but may have missed one, because it could not tell them apart. Turn off TLS to the database, and any background work.`;
    return { ...finding, outcome: "unresolved", note };
  }

  async #learn({ clean, idle }: Runs): Promise<Map<Step, string>> {
    this.relay.onAnswer = ({ name, shape }) => {
      this.#background.add(shape);
      this.#isUnsure ||= !name;
    };
    await idle?.();
    const recorded: Step[][] = [[], []];
    for (const run of recorded) {
      this.#follow((step) => void run.push(step));
      await clean();
    }
    this.relay.onAnswer = undefined;
    const unnamed = recorded.map((run) => run.filter(({ isNamed }) => !isNamed).length);
    this.#isUnsure ||= new Set(unnamed).size > 1;
    const steps = new Map<Step, string>();
    for (const run of recorded) {
      for (const [index, step] of run.entries()) {
        const isLast = run.findLast(({ shape }) => shape === step.shape) === step;
        if (step.isNamed && step.repeat > MAX_REPEATS && !isLast) continue;
        if ([...steps.keys()].some(({ id }) => id === step.id)) continue;
        const next = run[index + 1];
        steps.set(step, `after ${step.name}${next?.isNamed ? `, before ${next.name}` : ""}`);
      }
    }
    demand(steps.size <= MAX_STEPS, `One run had more than ${MAX_STEPS} answers of the database.`);
    return steps;
  }

  /** Undefined if no round came to the step. It was then a start-up query or a slow poll. */
  async #stopAt(target: Step, words: string, runs: Runs): Promise<Finding | undefined> {
    for (const idOf of ["id", "roughId"] as const) {
      // A pool that must connect first would add answers, and so shift the count.
      if (!target.isNamed && runs.idle) await runs.clean();
      const reached = deferred<HeldAnswer>();
      const released = deferred<void>();
      let isReached = false;
      const cancel = (): void => {
        this.relay.onAnswer = undefined;
      };
      this.#follow((step, cut) => {
        if (step[idOf] !== target[idOf]) return undefined;
        isReached = true;
        cancel();
        reached.resolve({ release: released.resolve, cut });
        return released.promise;
      });
      const finding = await runs.round({ words, reached: reached.promise, cancel });
      cancel();
      released.resolve();
      if (isReached || finding.outcome !== "no violation seen") return finding;
    }
    this.#isUnsure ||= !target.isNamed;
    return undefined;
  }

  /** Turns the answers from now on into the steps of one run. */
  #follow(onStep: (step: Step, cut: () => void) => Promise<void> | undefined): void {
    const counts = new Map<string, number>();
    const next = (kind: string): number =>
      counts.set(kind, (counts.get(kind) ?? 0) + 1).get(kind) ?? 0;
    this.relay.onAnswer = ({ name, shape }: Statement, cut) => {
      if (this.#background.has(shape)) return undefined;
      const kind = name ? `shape ${shape}` : "";
      const repeat = next(kind);
      const [id, roughId] = [`${repeat} ${kind}`, `${next(`name ${name}`)} ${name}`];
      const words = name ?? `the database's answer ${repeat}`;
      return onStep({ id, roughId, shape, repeat, name: words, isNamed: !!name }, cut);
    };
  }
}
