// A schedule, and the reader's place in it. Every change gives a new Play.
import { UsageError } from "../../common/errors.ts";
import type { Protocol } from "../language/protocol.ts";
import { Machine } from "../model/machine/machine.ts";
import { MAX_STEPS, type Schedule, scheduleOf } from "../model/machine/schedule.ts";
import type { State } from "../model/machine/state.ts";
import { describeStep, type Step } from "../model/machine/steps.ts";
import { checkFit, take } from "../model/machine/transition.ts";
import { type Trace, type TraceEvent, traceOf } from "../trace/trace.ts";

interface Turn {
  readonly step: Step;
  readonly before: State;
  readonly after: State;
  readonly events: readonly TraceEvent[];
}

export class Play {
  private constructor(
    readonly machine: Machine,
    readonly workers: number,
    readonly turns: readonly Turn[],
    /** How many of the turns have been taken. The others are still ahead. */
    readonly position: number,
  ) {}

  /** Stands at the end of the schedule. Throws if a step does not fit the protocol. */
  static of(protocol: Protocol, { workers, steps }: Schedule = scheduleOf([])): Play {
    const start = new Play(new Machine(protocol), workers, [], 0);
    return steps.reduce((play, step) => play.take(step), start);
  }

  get protocol(): Protocol {
    return this.machine.protocol;
  }

  get lastTurn(): Turn | undefined {
    return this.turns[this.position - 1];
  }

  get nextTurn(): Turn | undefined {
    return this.turns[this.position];
  }

  get state(): State {
    return this.lastTurn?.after ?? this.machine.start(this.workers);
  }

  /** The steps taken so far. */
  get schedule(): Schedule {
    const steps = this.turns.slice(0, this.position).map(({ step }) => step);
    return scheduleOf(steps, this.workers);
  }

  /** With the steps ahead. */
  get wholeSchedule(): Schedule {
    return this.at(this.turns.length).schedule;
  }

  get trace(): Trace {
    const events = this.turns.slice(0, this.position).flatMap((turn) => turn.events);
    return traceOf(this.protocol, this.workers, events);
  }

  get lastWorkerIsUnused(): boolean {
    return !this.schedule.steps.some((step) => "worker" in step && step.worker === this.workers);
  }

  isNext(step: Step): boolean {
    return this.nextTurn !== undefined && describeStep(this.nextTurn.step) === describeStep(step);
  }

  /** The turns ahead stay for as long as the reader follows them. */
  take(step: Step): Play {
    const { machine, position, state: before } = this;
    if (this.isNext(step)) return this.at(position + 1);
    if (position >= MAX_STEPS) throw new UsageError(`A schedule has at most ${MAX_STEPS} steps.`);
    checkFit(machine, before, step, position + 1);
    const { state: after, events } = take(machine, before, step);
    const turns = [...this.turns.slice(0, position), { step, before, after, events }];
    return new Play(machine, this.workers, turns, position + 1);
  }

  at(position: number): Play {
    const within = Math.max(0, Math.min(position, this.turns.length));
    return new Play(this.machine, this.workers, this.turns, within);
  }

  /**
   * A worker that has not started affects no other, so every step stays, up to the first one by a
   * worker that is removed. The steps after that would meet other rows and request numbers.
   */
  withWorkers(workers: number): Play {
    const { steps } = this.wholeSchedule;
    const end = steps.findIndex((step) => "worker" in step && step.worker > workers);
    const kept = end < 0 ? steps : steps.slice(0, end);
    return Play.of(this.protocol, scheduleOf(kept, workers)).at(this.position);
  }
}
