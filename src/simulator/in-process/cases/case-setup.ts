// The two fresh databases of one case, and what is read from them when it is over.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkChoice } from "../../../common/check-input.ts";
import { host } from "../../../common/host.ts";
import { effectsIn, tablesOf } from "../../language/observer.ts";
import { type IntentResult, resultsOf, violationsOfRun } from "../../language/properties.ts";
import type { AllRows, Protocol, Side } from "../../language/protocol.ts";
import type { Rows } from "../../language/rows.ts";
import { rowsAlong, tablesIn } from "../../model/rows-along.ts";
import { sharedStatus } from "../../trace/observe.ts";
import type { Trace } from "../../trace/trace.ts";
import { type Address, createDatabase } from "../stores/address.ts";
import { memoryDatabase } from "../stores/memory.ts";
import { newSchemaName } from "../stores/postgres.ts";
import { type Database, readRows, type Store, withStore } from "../stores/store.ts";
import { type CaseDir, makeCaseDir } from "./case-dir.ts";

const storeNames = ["sqlite", "postgres", "memory"] as const;
export type StoreName = (typeof storeNames)[number];

export interface CaseSetup {
  readonly protocol: Protocol;
  readonly store: StoreName;
  readonly dir: CaseDir;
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

export async function withCase<T>(
  protocol: Protocol,
  label: string,
  store: StoreName,
  use: (setup: CaseSetup) => Promise<T>,
): Promise<T> {
  checkChoice("store", store, storeNames);
  const dir = makeCaseDir(`${protocol.name}-${label}${store === "sqlite" ? "" : `-${store}`}`);
  const url = store === "postgres" ? host().postgresUrl : undefined;
  const address = (side: Side): Address =>
    store === "sqlite"
      ? { store, file: join(dir.path, `${side}.sqlite`) }
      : { store: "postgres", url, schema: newSchemaName() };
  const addresses: CaseSetup["addresses"] =
    store === "memory"
      ? {}
      : { orchestrator: address("orchestrator"), warehouse: address("warehouse") };
  const created: Database[] = [];
  const create = async (side: Side): Promise<Database> => {
    const [address, tables] = [addresses[side], tablesOf(protocol, side)];
    const database = address ? await createDatabase(address, tables) : memoryDatabase(tables);
    created.push(database);
    return database;
  };
  try {
    const orchestrator = await create("orchestrator");
    const databases = { orchestrator, warehouse: await create("warehouse") };
    return await use({ protocol, store, dir, addresses, databases });
  } finally {
    await Promise.all(created.map((database) => database.dispose())).finally(dir.release);
  }
}

/** Opens a new connection to each database, and closes both whatever happens. */
export function withConnections<T>(
  { databases }: CaseSetup,
  use: (stores: Readonly<Record<Side, Store>>) => Promise<T>,
): Promise<T> {
  return withStore(databases.orchestrator, (orchestrator) =>
    withStore(databases.warehouse, (warehouse) => use({ orchestrator, warehouse })),
  );
}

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
  saveJson(setup, "trace.json", trace);
  // Only SQLite leaves database files to inspect, so the other stores save their rows.
  if (setup.store !== "sqlite") saveJson(setup, "rows.json", rows);
  const intents = resultsOf(protocol, rows);
  return {
    effects: effectsIn(rows.warehouse).length,
    status: sharedStatus(intents.map(({ status }) => status)),
    intents,
    violations: violationsOfRun(protocol, earlierRows, rows, end?.atRest ?? true),
    trace,
    rows,
    ...(setup.dir.kept && { dir: setup.dir.path }),
  };
}

export function saveJson({ dir }: CaseSetup, name: string, value: unknown): void {
  if (dir.kept) writeFileSync(join(dir.path, name), `${JSON.stringify(value, null, 2)}\n`);
}
