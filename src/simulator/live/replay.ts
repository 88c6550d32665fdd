import { checkOptionNames } from "../../common/check-input.ts";
import { tablesOf } from "../language/observer.ts";
import type { Protocol, Side } from "../language/protocol.ts";
import type { Rows } from "../language/rows.ts";
import type { TransactionOrder, TransactionOutcome } from "../model/machine/move.ts";
import { isFault, parseSchedule, type Schedule } from "../model/machine/schedule.ts";
import { initialState, isAtRest, machineFor, type State } from "../model/machine/state.ts";
import { checkFit, transition } from "../model/machine/transition.ts";
import { readRows, type Store } from "../model/store.ts";
import { type ViolationName, violationsIn } from "../model/violations.ts";
import { type ProtocolChoice, resolveProtocol } from "../protocols/catalog.ts";
import { type Statement, type TraceEvent, traceOf } from "../trace/trace.ts";
import {
  type CaseResult,
  concludeCase,
  type StoreName,
  saveJson,
  withCase,
  withConnections,
} from "./cases/case-setup.ts";

export interface ReplayResult extends CaseResult {
  /** Both databases as they were read back: before the first step, then after each one. */
  readonly rowsByStep: readonly Readonly<Record<Side, Rows>>[];
  readonly atRest: boolean;
  /** What the last state violates. `stuck` is a property of all continuations: only a search has it. */
  readonly violations: readonly ViolationName[];
}

export interface ReplayOptions {
  readonly store?: StoreName;
}

/** Takes exactly the steps of a schedule, with every transaction on a real store. */
export async function replay(
  choice: ProtocolChoice,
  given: Schedule,
  options: ReplayOptions = {},
): Promise<ReplayResult> {
  checkOptionNames(options, ["store"]);
  const protocol = resolveProtocol(choice);
  const schedule = parseSchedule(given);
  const machine = machineFor(protocol);
  return withCase(protocol, labelOf(schedule), options.store ?? "sqlite", async (setup) => {
    saveJson(setup, "schedule.json", schedule);
    const events: TraceEvent[] = [];
    const states: State[] = [];
    const last = await withConnections(setup, async (stores) => {
      const read = (side: Side): Promise<Rows> => readRows(stores[side], tablesOf(protocol, side));
      let state = initialState(machine, schedule.workers, {
        orchestrator: await read("orchestrator"),
        warehouse: await read("warehouse"),
      });
      for (const [index, step] of schedule.steps.entries()) {
        states.push(state);
        checkFit(machine, state, step, index + 1);
        const moving = transition(machine, state, step);
        let next = moving.next();
        while (!next.done) {
          next = moving.next(await transact(protocol, stores[next.value.side], next.value));
        }
        events.push(...next.value.events);
        state = next.value.state;
      }
      return state;
    });
    return {
      ...(await concludeCase(
        setup,
        machine.intent.id,
        traceOf(protocol, schedule.workers, events),
      )),
      rowsByStep: [...states, last].map(({ orchestrator, warehouse }) => ({
        orchestrator,
        warehouse,
      })),
      atRest: isAtRest(last),
      violations: violationsIn(machine, last),
    };
  });
}

class StopBeforeCommit extends Error {}

async function transact(
  protocol: Protocol,
  store: Store,
  order: TransactionOrder,
): Promise<TransactionOutcome> {
  const statements: Statement[] = [];
  let point = order.start;
  try {
    await store.transaction(async (execute) => {
      while (point.pending.kind === "statement") {
        const { operation } = point.pending;
        const result = await execute(operation);
        statements.push({ operation, result });
        point = point.next(result);
      }
      if (!order.commit) throw new StopBeforeCommit();
    });
  } catch (error) {
    if (!(error instanceof StopBeforeCommit)) throw error;
  }
  return { end: point, statements, rows: await readRows(store, tablesOf(protocol, order.side)) };
}

function labelOf({ steps, workers }: Schedule): string {
  const faults = steps.filter(isFault).map((step) => step.action);
  return ["replay", ...faults, ...(workers > 1 ? [`${workers}-workers`] : [])].join("-");
}
