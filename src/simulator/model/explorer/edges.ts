// Presents the machine to search.ts as a graph. A node is a state, and an edge is one step, or
// several statements between which no other transaction needs to run (see stops.ts). An edge that
// ends in a fault costs 1 of the budget.
import { isBuiltIn } from "../../protocols/catalog.ts";
import { DRAWS_IDS, READS_CLOCK, READS_WORKER } from "../database/behaviours.ts";
import type { Machine } from "../machine/machine.ts";
import { possibleSteps } from "../machine/possible-steps.ts";
import { isReply } from "../machine/request-moves.ts";
import { FAILURE } from "../machine/rerun.ts";
import { isAtRest, lookAhead, type State, type Thread } from "../machine/state.ts";
import { keyOf } from "../machine/state-key.ts";
import {
  type ActorStep,
  type Fault,
  faultOf,
  isFault,
  type Step,
  stepBy,
} from "../machine/steps.ts";
import { threadOf } from "../machine/threads.ts";
import { stateAfter } from "../machine/transition.ts";
import type { Bounds } from "./bounds.ts";
import type { Edge, Model } from "./search.ts";
import { stopsOf } from "./stops.ts";

type StepsEdge = Edge<State, readonly Step[]>;

export class Graph implements Model<State, readonly Step[]> {
  private readonly allowed: ReadonlySet<Fault | undefined>;
  private readonly overlaps: boolean;

  constructor(
    private readonly machine: Machine,
    readonly initial: readonly State[],
    bounds: Pick<Bounds, "faults" | "isolation">,
    private readonly pauses: () => readonly number[],
    /** By a state's key, the steps that let a blocked run wait there. See waiting.ts. */
    private readonly waits: ReadonlyMap<string, readonly Step[]>,
  ) {
    this.allowed = new Set([undefined, ...bounds.faults]);
    this.overlaps = bounds.isolation === "read-committed";
  }

  keyOf(state: State): string {
    return keyOf(this.machine, state);
  }

  edgesFrom(state: State, hasBudget: boolean): StepsEdge[] {
    const { machine, allowed } = this;
    const edges: StepsEdge[] = [];
    for (const step of possibleSteps(machine, state, hasBudget)) {
      if (allowed.has(faultOf(step))) this.addEdges(edges, state, step, hasBudget);
    }
    if (
      hasBudget &&
      allowed.has("pause") &&
      machine.behaviours.has(READS_CLOCK) &&
      !isAtRest(state)
    ) {
      for (const seconds of this.pauses()) this.add(edges, state, [{ action: "pause", seconds }]);
    }
    if (this.triesFallingIds(state)) this.add(edges, state, [{ action: "falling-ids" }], true);
    const waits = this.waits.size > 0 ? this.waits.get(this.keyOf(state)) : undefined;
    for (const step of waits ?? []) this.add(edges, state, [step]);
    return edges;
  }

  /** Random ids have no order, so the search runs once with rising ids, and once with falling ones. */
  private triesFallingIds(state: State): boolean {
    if (!this.initial.includes(state)) return false;
    const { protocol, behaviours } = this.machine;
    // No built-in protocol compares ids by their order, and a test checks that.
    return !isBuiltIn(protocol) && behaviours.has(DRAWS_IDS);
  }

  private addEdges(edges: StepsEdge[], state: State, step: Step, hasBudget: boolean): void {
    switch (step.action) {
      // Not tried, since it leaves the same rows as a crash just before the transaction.
      case "crash-before-commit":
      // `addTransaction` adds these, only where they can make a difference.
      case "statement":
      case "lost-commit-reply":
        break;
      case "crash":
        this.add(edges, state, [step]);
        if ("worker" in step && this.machine.behaviours.has(READS_WORKER)) {
          this.add(edges, state, [stepBy(step, "crash-and-rename")], true);
        }
        break;
      case "transaction":
      case "handle":
        this.addTransaction(edges, state, step, hasBudget);
        break;
      case "lease-expiry-begins":
      case "receipt-expiry-begins":
        this.addSlowExpiry(edges, state, step);
        break;
      default:
        this.add(edges, state, [step], step.action === "read-clock");
    }
  }

  private addTransaction(
    edges: StepsEdge[],
    state: State,
    step: ActorStep,
    hasBudget: boolean,
  ): void {
    const { point } = threadOf(this.machine, state, step) as Thread;
    if (isReply(lookAhead(point, state).point.pending)) {
      this.add(edges, state, [step]);
      return;
    }
    const mayFail = hasBudget && this.allowed.has("failed-transaction");
    const stops = stopsOf(this.machine, state, step, mayFail, this.overlaps);
    if (stops.canCommit) this.add(edges, state, [step]);
    if (stops.opening) this.add(edges, state, statements(step, stops.opening), true);
    if (stops.beforeClock) this.add(edges, state, statements(step, stops.beforeClock), true);
    for (const count of stops.failures) {
      this.add(
        edges,
        state,
        [...statements(step, count), stepBy(step, "failed-transaction")],
        true,
      );
    }
    if (stops.canCommit && hasBudget && this.allowed.has("lost-commit-reply")) {
      this.add(edges, state, [stepBy(step, "lost-commit-reply")], true);
    }
  }

  /** Begins an expiry and leaves it unfinished, so that other steps can run in the middle of it. */
  private addSlowExpiry(edges: StepsEdge[], before: State, begin: Step): void {
    const state = stateAfter(this.machine, before, [begin]);
    const firstSteps: StepsEdge[] = [];
    for (const step of possibleSteps(this.machine, state, false)) {
      if ("chore" in step && step.chore === state.choresBegun)
        this.addEdges(firstSteps, state, step, false);
    }
    for (const edge of firstSteps) {
      if (edge.state.chores.length < state.chores.length) continue;
      edges.push({
        action: [begin, ...edge.action],
        state: edge.state,
        costly: true,
        unusual: true,
      });
    }
    // An edge holds one fault at most. So if the expiry handles an error from its first transaction,
    // it must also stop before that transaction, where the error can be the next step.
    const { point } = lookAhead((state.chores.at(-1) as Thread).point, state);
    if (point.pending.kind === "begin" && point.next(FAILURE).pending.kind !== "return") {
      this.add(edges, before, [begin], true);
    }
  }

  private add(edges: StepsEdge[], from: State, steps: readonly Step[], unusual = false): void {
    const state = stateAfter(this.machine, from, steps);
    edges.push({ action: steps, state, costly: isFault(steps.at(-1) as Step), unusual });
  }
}

function statements(actor: ActorStep, count: number): Step[] {
  return Array(count).fill(stepBy(actor, "statement"));
}
