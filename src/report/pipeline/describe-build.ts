import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type Database from "better-sqlite3";
import { attempt } from "../../common/errors.ts";
import {
  dependencyDir,
  type PackageVersion,
  packageAt,
  packageName,
  packageVersion,
} from "../../common/package-info.ts";
import { sha256 } from "../../common/sha256.ts";
import { uniqueNames } from "../read/names.ts";
import { fontPackages } from "../render/draft/assets.ts";
import type { Inputs } from "../results/inputs.ts";
import { jsonText } from "../results/json-text.ts";
import {
  formatVersion,
  generatorName,
  type Manifest,
  type Results,
  type Versions,
} from "../results/results.ts";
import type { FinishedChapter } from "./finish-chapter.ts";

const baseRenderers = [
  "markdown-it",
  "markdown-it-footnote",
  "markdown-it-github-alerts",
  "esbuild",
  "prism-code-editor",
  ...fontPackages,
];

export function describeBuild(
  finished: FinishedChapter[],
  results: Results,
  inputs: Inputs,
  nameOf: (path: string) => string,
): Manifest {
  const chapters = finished.map(({ module }) => module.chapter);
  const renderers = finished.flatMap(({ rendered }) => [...rendered.draft.renderers]);
  const checker = chapters.some(({ snippets }) => snippets.length > 0) ? ["typescript"] : [];
  const imports = finished
    .flatMap(({ run }) => run.imports)
    .filter(({ url }) => /^file:/.test(url));
  const packageOf = ({ url }: { url: string }) => packageAt(fileURLToPath(url)) ?? [];
  // A chapter that opens SQLite itself does not report it, as the simulator does.
  const drivers = imports.filter(
    ({ url, isByAuthor }) => isByAuthor && /\/better-sqlite3\//.test(url),
  );
  const engines = [
    ...finished.flatMap(({ run }) => run.engines),
    ...drivers.flatMap(({ url }) => attempt(() => sqliteOf(url)) ?? []),
  ];
  const { node, v8 } = process.versions;
  return {
    generator: generatorName,
    format: formatVersion,
    platform: `${process.platform}-${process.arch}`,
    runtime: { Node: node, V8: v8, ...versions(engines) },
    renderer: {
      [packageName]: packageVersion,
      ...versions(installed([...baseRenderers, ...renderers])),
    },
    packages: versions([...installed(checker), ...imports.flatMap(packageOf)]),
    inputs: sorted(numberRepeats([...inputs].map(([path, hash]) => [nameOf(path), hash]))),
    resultsSha256: sha256(jsonText(results)),
  };
}

function sqliteOf(driverUrl: string): PackageVersion {
  const Sqlite = createRequire(driverUrl)(fileURLToPath(driverUrl)) as typeof Database;
  const query = new Sqlite(":memory:").prepare("SELECT sqlite_version()");
  return { name: "SQLite", version: String(query.pluck().get()) };
}

function installed(names: string[]): PackageVersion[] {
  return [...new Set(names)].flatMap((name) => packageAt(dependencyDir(name)) ?? []);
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
