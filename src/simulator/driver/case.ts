// One case: its two databases, and what is read from them when it is over.
import { effectsIn, tablesOf } from "../language/observer.ts";
import { type IntentResult, resultsOf, violationsOfRun } from "../language/properties.ts";
import type { AllRows, Protocol, Side } from "../language/protocol.ts";
import type { Rows } from "../language/rows.ts";
import { rowsAlong, tablesIn } from "../model/rows-along.ts";
import { sharedStatus } from "../trace/observe.ts";
import type { Trace } from "../trace/trace.ts";
import { type Address, type Database, readRows, withStore } from "./store.ts";

export const storeNames = ["sqlite", "postgres", "memory"] as const;
export type StoreName = (typeof storeNames)[number];

export interface CaseSetup {
  readonly protocol: Protocol;
  readonly store: StoreName;
  /** The folder of its files, if they are kept. */
  readonly dir?: string;
  /** Writes a value as JSON into that folder. */
  save(name: string, value: unknown): void;
  readonly databases: Readonly<Record<Side, Database>>;
  /** For another process to open the databases. Memory has no address. */
  readonly addresses: Readonly<Partial<Record<Side, Address>>>;
}

export interface CaseResult {
  /** N, counted in the warehouse's database over a new connection. */
  readonly effects: number;
  /** What the orchestrator's record says: null if there is none, or if several intents differ. */
  readonly status: string | null;
  readonly intents: readonly IntentResult[];
  /** The properties that the run violates. Only a search can judge `stuck` and `sometimes`. */
  readonly violations: readonly string[];
  readonly trace: Trace;
  readonly rows: AllRows;
  /** The folder with the case's files, where the build or command keeps them. */
  readonly dir?: string;
}

/** Makes a case's databases, and removes them when `use` has ended. */
export type WithCase = <T>(
  protocol: Protocol,
  label: string,
  store: StoreName,
  use: (setup: CaseSetup) => Promise<T>,
) => Promise<T>;

export function readSide(setup: CaseSetup, side: Side): Promise<Rows> {
  return withStore(setup.databases[side], (store) =>
    readRows(store, tablesOf(setup.protocol, side)),
  );
}

export async function readBothSides(setup: CaseSetup): Promise<AllRows> {
  const orchestrator = await readSide(setup, "orchestrator");
  return { orchestrator, warehouse: await readSide(setup, "warehouse") };
}

/** Without `end`, the case has come to rest, and its rows are read from its databases. */
export async function concludeCase(
  setup: CaseSetup,
  trace: Trace,
  end?: { readonly rowsByStep: readonly AllRows[]; readonly atRest: boolean },
): Promise<CaseResult> {
  const { protocol } = setup;
  const rows = end?.rowsByStep.at(-1) ?? (await readBothSides(setup));
  const earlierRows = (): readonly AllRows[] =>
    end?.rowsByStep ?? rowsAlong(trace, tablesIn(trace, protocol));
  setup.save("trace.json", trace);
  // Only SQLite leaves database files to inspect, so the other stores save their rows.
  if (setup.store !== "sqlite") setup.save("rows.json", rows);
  const intents = resultsOf(protocol, rows);
  return {
    effects: effectsIn(rows.warehouse).length,
    status: sharedStatus(intents.map(({ status }) => status)),
    intents,
    violations: violationsOfRun(protocol, earlierRows, rows, end?.atRest ?? true),
    trace,
    rows,
    ...(setup.dir && { dir: setup.dir }),
  };
}
