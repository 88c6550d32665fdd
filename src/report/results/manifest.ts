import { type PackageVersion, packageName, packageVersion } from "../../common/package-info.ts";
import { sha256 } from "../../common/sha256.ts";
import { uniqueNames } from "../read/names.ts";
import { jsonText } from "./json-text.ts";
import { formatVersion, generatorName, type Results } from "./results.ts";

export type Versions = { [name: string]: string };

export type Manifest = {
  generator: string;
  format: number;
  platform: string;
  /** Node, V8, and the engines that the chapters started. */
  runtime: Versions;
  /** This package, and those that drew the page. */
  renderer: Versions;
  /** The packages that checked and compiled the chapters, and those that the chapters loaded. */
  packages: Versions;
  inputs: { [name: string]: string };
  resultsSha256: string;
};

interface Provenance {
  inputs: [name: string, hash: string][];
  engines: PackageVersion[];
  renderer: PackageVersion[];
  packages: PackageVersion[];
}

export function manifestOf(results: Results, from: Provenance): Manifest {
  const { node, v8 } = process.versions;
  return {
    generator: generatorName,
    format: formatVersion,
    platform: `${process.platform}-${process.arch}`,
    runtime: { Node: node, V8: v8, ...versions(from.engines) },
    renderer: { [packageName]: packageVersion, ...versions(from.renderer) },
    packages: versions(from.packages),
    inputs: sorted(numberRepeats(from.inputs)),
    resultsSha256: sha256(jsonText(results)),
  };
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
