import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type Database from "better-sqlite3";
import { attempt } from "../../common/errors.ts";
import { type PackageVersion, packageAt } from "../../common/package-info.ts";
import type { Bundle } from "../compile/bundle.ts";

export interface RunVersions {
  engines: PackageVersion[];
  packages: PackageVersion[];
}

/** `recorded` holds the engines that the simulator reported. A chapter that opens SQLite itself reports none. */
export function runVersions(recorded: PackageVersion[], { imports }: Bundle): RunVersions {
  const versions: RunVersions = { engines: [...recorded], packages: [] };
  for (const { url, isByAuthor } of imports.filter(({ url }) => url.startsWith("file:"))) {
    const found = packageAt(fileURLToPath(url));
    if (found) versions.packages.push(found);
    const version =
      isByAuthor && found?.name === "better-sqlite3" && attempt(() => sqliteVersion(url));
    if (version) versions.engines.push({ name: "SQLite", version });
  }
  return versions;
}

function sqliteVersion(driverUrl: string): string {
  const Sqlite = createRequire(driverUrl)(fileURLToPath(driverUrl)) as typeof Database;
  const database = new Sqlite(":memory:");
  const version = String(database.prepare("SELECT sqlite_version()").pluck().get());
  database.close();
  return version;
}
