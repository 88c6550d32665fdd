// RESONANCE #014's five checks. Each expected value is written here, and each observed one is read from the rows.
import { isDeepStrictEqual } from "node:util";
import { eventsOf, isFault, type Rows, type Scenario, type Scenarios } from "lost-reply/simulator";

export const POINTS_PER_CHECK = 2;

export interface Check {
  readonly name: string;
  readonly observed: Readonly<Record<string, unknown>>;
  readonly points: number;
}

export function scorecard({ unsafe, atomic, redelivery, reconcile }: Scenarios): Check[] {
  const stableKey = "op-1:external-effect:v1";
  return [
    check("Unsafe boundary duplicate", {
      state: [businessRow(unsafe.rows.orchestrator), "COMMITTED 101"],
      transitions: [transitions(unsafe), 1],
      keys: [keysApplied(unsafe), ["unsafe:attempt:1", "unsafe:attempt:2"]],
      effects: [unsafe.effects, 2],
    }),
    check("Atomic outbox intent", {
      "state after the stop": [businessRow(afterFault(atomic)), "ABSENT 100"],
      "outbox after the stop": [outboxRows(afterFault(atomic)), []],
      "state after the commit": [businessRow(atomic.rows.orchestrator), "COMMITTED 101"],
      "outbox after the commit": [outboxRows(atomic.rows.orchestrator), [`${stableKey} PENDING`]],
    }),
    check("Stable-key redelivery", {
      answers: [answers(redelivery), ["applied", "deduplicated"]],
      "after the loss": [afterFault(redelivery).outbox?.[0]?.status, "PENDING"],
      ...delivered(redelivery, 2),
    }),
    check("Reconcile before retry", {
      answers: [answers(reconcile), ["applied", "committed"]],
      ...delivered(reconcile, 1),
    }),
    check("Cross-boundary proof", {
      "transitions in the two safe runs": [[redelivery, reconcile].map(transitions), [1, 1]],
      effects: [
        [redelivery.effects, reconcile.effects],
        [1, 1],
      ],
    }),
  ];
}

export function scoreOf(checks: readonly Check[]): number {
  return checks.reduce((sum, { points }) => sum + points, 0);
}

type Comparisons = Readonly<Record<string, readonly [observed: unknown, required: unknown]>>;

function check(name: string, comparisons: Comparisons): Check {
  const entries = Object.entries(comparisons);
  const holds = entries.every(([, [observed, required]]) => isDeepStrictEqual(observed, required));
  const observed = Object.fromEntries(entries.map(([what, [value]]) => [what, value]));
  return { name, observed, points: holds ? POINTS_PER_CHECK : 0 };
}

function delivered({ rows, effects }: Scenario, attempts: number): Comparisons {
  const [message] = rows.orchestrator.outbox ?? [];
  return {
    attempts: [message?.attempts, attempts],
    effects: [effects, 1],
    "in the end": [message?.status, "DELIVERED"],
  };
}

/** The orchestrator's rows as they were read back straight after the scenario's first fault. */
export function afterFault(scenario: Scenario): Rows {
  return scenario.rowsByStep[stepOfFault(scenario)]?.orchestrator ?? {};
}

export function stepOfFault({ schedule }: Scenario): number {
  return schedule.steps.findIndex(isFault) + 1;
}

export function businessRow({ operations = [] }: Rows): string {
  return operations.map((row) => `${row.status} ${row.version}`).join();
}

function outboxRows({ outbox = [] }: Rows): string[] {
  return outbox.map((row) => `${row.key} ${row.status}`);
}

function keysApplied({ rows }: Scenario): unknown[] {
  return (rows.warehouse.effects ?? []).map((row) => row.key);
}

/** Everything that the ledger answered, whether or not the sender saw it. */
export function answers({ trace }: Scenario): string[] {
  return trace.events.flatMap((event) =>
    event.kind === "reply" || event.kind === "lost-reply" ? [event.body.status] : [],
  );
}

/** The rows of `operations` that committed updates changed, by the database's own count. */
export function transitions({ trace }: Scenario): number {
  return eventsOf(trace, "transaction")
    .filter(({ committed }) => committed)
    .flatMap(({ statements }) => statements)
    .filter(({ operation }) => operation.table === "operations" && operation.op === "update")
    .reduce((sum, { result }) => sum + Number(result), 0);
}
