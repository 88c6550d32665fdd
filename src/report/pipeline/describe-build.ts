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
import type { Results } from "../results/results.ts";
import { formatVersion, generatorName, type Manifest, type Versions } from "../results/results.ts";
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
  const { node, v8 } = process.versions;
  return {
    generator: generatorName,
    format: formatVersion,
    platform: `${process.platform}-${process.arch}`,
    runtime: { Node: node, V8: v8, ...versions(finished.flatMap(({ run }) => run.engines)) },
    renderer: {
      [packageName]: packageVersion,
      ...versions(installed([...baseRenderers, ...renderers])),
    },
    packages: versions([...installed(checker), ...finished.flatMap(({ run }) => run.packages)]),
    inputs: sorted(numberRepeats([...inputs].map(([path, hash]) => [nameOf(path), hash]))),
    resultsSha256: sha256(jsonText(results)),
  };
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
