// The two fresh databases of one case, and the folder for its files.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkChoice } from "../../common/check-input.ts";
import { host } from "../../common/host.ts";
import { type CaseSetup, storeNames, type WithCase } from "../driver/case.ts";
import { memoryDatabase } from "../driver/memory-store.ts";
import type { Address, Database } from "../driver/store.ts";
import { tablesOf } from "../language/observer.ts";
import type { Side } from "../language/protocol.ts";
import { makeCaseDir } from "./case-dir.ts";
import { createDatabase } from "./stores/address.ts";
import { newSchemaName } from "./stores/postgres.ts";

export const withCase: WithCase = async (protocol, label, store, use) => {
  checkChoice("store", store, storeNames);
  const { path, kept, release } = makeCaseDir(
    `${protocol.name}-${label}${store === "sqlite" ? "" : `-${store}`}`,
  );
  const url = store === "postgres" ? host().postgresUrl : undefined;
  const address = (side: Side): Address =>
    store === "sqlite"
      ? { store, file: join(path, `${side}.sqlite`) }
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
  function save(name: string, value: unknown): void {
    if (kept) writeFileSync(join(path, name), `${JSON.stringify(value, null, 2)}\n`);
  }
  try {
    const orchestrator = await create("orchestrator");
    const databases = { orchestrator, warehouse: await create("warehouse") };
    return await use({ protocol, store, dir: kept ? path : undefined, save, addresses, databases });
  } finally {
    await Promise.all(created.map((database) => database.dispose())).finally(release);
  }
};
