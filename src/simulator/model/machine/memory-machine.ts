// The machine on plain rows: synchronous, and free of Node, for the explorer and the playground.
import { tablesOf } from "../../language/observer.ts";
import type { Protocol } from "../../language/protocol.ts";
import type { Rows } from "../../language/rows.ts";
import type { Statement } from "../../trace/trace.ts";
import { applyOperation, initialRows } from "../memory-rows.ts";
import type { TransactionOrder, TransactionOutcome } from "./move.ts";
import type { Step } from "./schedule.ts";
import { initialState, type Machine, machineFor, type State } from "./state.ts";
import { type Moved, transition } from "./transition.ts";

export class MemoryMachine {
  readonly machine: Machine;
  private readonly idsByContent = new Map<string, number>();
  private readonly ids = new WeakMap<Rows, number>();
  private readonly outcomes = new Map<string, TransactionOutcome>();

  constructor(protocol: Protocol) {
    this.machine = machineFor(protocol);
  }

  start(workers: number): State {
    const { protocol } = this.machine;
    const orchestrator = initialRows(tablesOf(protocol, "orchestrator"));
    const warehouse = initialRows(tablesOf(protocol, "warehouse"));
    return initialState(this.machine, workers, { orchestrator, warehouse });
  }

  take(state: State, step: Step): Moved {
    const moving = transition(this.machine, state, step);
    let next = moving.next();
    while (!next.done) next = moving.next(this.transact(next.value));
    return next.value;
  }

  /** Equal for states with the same future. Request numbers are left out, so that retries cycle. */
  keyOf(state: State): string {
    const workers = state.workers.map((worker) =>
      typeof worker === "string" ? worker : worker.id,
    );
    const flights = state.flights.map(({ handler, waiter }) => `${handler.id}:${waiter ?? 0}`);
    const databases = `${this.idOf(state.orchestrator)} ${this.idOf(state.warehouse)}`;
    return `${workers} ${flights.sort()} ${databases} ${state.clock} ${state.freshIds}`;
  }

  /** Most states share their databases with many others, so each transaction is run once on each. */
  private transact(order: TransactionOrder): TransactionOutcome {
    const key = `${order.start.id} ${this.idOf(order.rows)} ${order.commit}`;
    const outcome = this.outcomes.get(key) ?? this.execute(order);
    this.outcomes.set(key, outcome);
    return outcome;
  }

  private execute(order: TransactionOrder): TransactionOutcome {
    const tables = tablesOf(this.machine.protocol, order.side);
    const statements: Statement[] = [];
    let { rows, start: point } = order;
    while (point.pending.kind === "statement") {
      const { operation } = point.pending;
      const { rows: after, result } = applyOperation(tables, rows, operation);
      statements.push({ operation, result });
      rows = after;
      point = point.next(result);
    }
    return { end: point, statements, rows: order.commit ? rows : order.rows };
  }

  private idOf(rows: Rows): number {
    let id = this.ids.get(rows);
    if (id !== undefined) return id;
    const content = JSON.stringify(rows);
    id = this.idsByContent.get(content) ?? this.idsByContent.size;
    this.idsByContent.set(content, id);
    this.ids.set(rows, id);
    return id;
  }
}
