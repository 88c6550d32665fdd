import { createRequire } from "node:module";
import type Database from "better-sqlite3";
import { type PackageVersion, packageAt } from "../../common/package-info.ts";

export interface RunVersions {
  engines: PackageVersion[];
  packages: PackageVersion[];
}

/**
 * `recorded` holds the engines that the simulator reported. A chapter that opens SQLite itself
 * reports none.
 */
export function runVersions(recorded: PackageVersion[], packageFiles: string[]): RunVersions {
  const versions: RunVersions = { engines: [...recorded], packages: [] };
  for (const file of new Set(packageFiles)) {
    const found = packageAt(file);
    if (found) versions.packages.push(found);
    if (found?.name === "better-sqlite3" && !recorded.some(({ name }) => name === "SQLite")) {
      versions.engines.push({ name: "SQLite", version: sqliteVersion(file) });
    }
  }
  return versions;
}

function sqliteVersion(driverPath: string): string {
  const database = new (createRequire(import.meta.url)(driverPath) as typeof Database)(":memory:");
  const version = String(database.prepare("SELECT sqlite_version()").pluck().get());
  database.close();
  return version;
}
