import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type Database from "better-sqlite3";
import { attempt } from "../../common/errors.ts";
import {
  dependencyDir,
  type PackageVersion,
  packageAt,
  packageDependencies,
} from "../../common/package-info.ts";
import { sha256 } from "../../common/sha256.ts";
import { packageDir } from "../../common/sources.js";
import type { Recording } from "../execute/record-chapter.ts";
import { uniqueNames } from "../read/names.ts";
import type { Inputs } from "../results/inputs.ts";
import { formatVersion, generatorName, type Manifest, type Versions } from "../results/results.ts";

/** How the names start of the libraries whose versions can change the page. */
const renderers =
  /^(@fontsource|markdown-it|vega|prism|temml|d3-|esbuild|fflate|sucrase|dompurify|node-inspect|json-stringify)/;

export function describeBuild(
  recordings: Recording[],
  resultsText: string,
  inputs: Inputs,
  nameOf: (path: string) => string,
): Manifest {
  const imports = recordings
    .flatMap(({ bundle }) => bundle.imports)
    .filter(({ url }) => /^file:/.test(url));
  // A chapter that opens SQLite itself does not report it, as the simulator does.
  const drivers = imports.filter(
    ({ url, isByAuthor }) => isByAuthor && /\/better-sqlite3\//.test(url),
  );
  const engines = [
    ...recordings.flatMap(({ events }) => events.filter((event) => event.type === "version")),
    ...drivers.flatMap(({ url }) => attempt(() => sqliteOf(url)) ?? []),
  ];
  const libraries = packageDependencies.filter((name) => renderers.test(name)).map(dependencyDir);
  const checker = recordings.length > 0 ? [dependencyDir("typescript")] : [];
  return {
    generator: generatorName,
    format: formatVersion,
    platform: `${process.platform}-${process.arch}`,
    runtime: { Node: process.versions.node, V8: process.versions.v8, ...versions(engines) },
    renderer: { ...versionsAt([packageDir]), ...versionsAt(libraries) },
    packages: versionsAt([...checker, ...imports.map(({ url }) => fileURLToPath(url))]),
    inputs: sorted(numberRepeats([...inputs].map(([path, hash]) => [nameOf(path), hash]))),
    resultsSha256: sha256(resultsText),
  };
}

function sqliteOf(driverUrl: string): PackageVersion {
  const Sqlite = createRequire(driverUrl)(fileURLToPath(driverUrl)) as typeof Database;
  const query = new Sqlite(":memory:").prepare("SELECT sqlite_version()");
  return { name: "SQLite", version: String(query.pluck().get()) };
}

function versionsAt(paths: string[]): Versions {
  return versions(paths.flatMap((path) => packageAt(path) ?? []));
}

/** Two files outside the project may have one name. Neither may hide the other. */
function numberRepeats(inputs: [string, string][]): [string, string][] {
  const unique = uniqueNames((name, repeat) => `${name} (${repeat + 1})`);
  return inputs
    .toSorted(([, a], [, b]) => (a < b ? -1 : 1))
    .map(([name, hash]) => [unique(name), hash]);
}

/** Two chapters may use two versions of one engine; both are listed. */
function versions(list: PackageVersion[]): Versions {
  const byName = new Map<string, Set<string>>();
  for (const { name, version } of list)
    byName.set(name, (byName.get(name) ?? new Set()).add(version));
  return sorted([...byName].map(([name, all]) => [name, [...all].sort().join(", ")]));
}

function sorted(entries: [string, string][]): Versions {
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}
