// Outlives its parent by a moment, to remove what a killed parent no longer can.
import { rmSync } from "node:fs";
import { type Address, databaseAt } from "../../live/stores/address.ts";
import { connectToParent } from "./parent.ts";

const MAX_CLEANING_MS = 30_000;

export interface Leftovers {
  readonly dir?: string;
  /** Those on a server are dropped. */
  readonly databases: readonly Address[];
}

export interface JanitorProcess {
  /** Replaces the list of what is to be removed. */
  watch(leftovers: readonly Leftovers[]): void;
}

export function main(): void {
  let watched: readonly Leftovers[] = [];
  const watch: JanitorProcess["watch"] = (leftovers) => {
    watched = leftovers;
  };
  connectToParent({ watch }, async () => {
    setTimeout(() => process.exit(1), MAX_CLEANING_MS);
    await Promise.allSettled(watched.map(remove));
    process.exit(0);
  });
}

async function remove({ dir, databases }: Leftovers): Promise<void> {
  // Other orphans may still be writing there.
  if (dir) rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  for (const address of databases) await databaseAt(address, []).dispose();
}
