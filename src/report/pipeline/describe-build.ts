import { dependencyDir, type PackageVersion, packageAt } from "../../common/package-info.ts";
import { sha256 } from "../../common/sha256.ts";
import type { PathNames } from "../base/machine-paths.ts";
import { fontPackages } from "../render/draft/fonts.ts";
import { type Inputs, inputName } from "../results/inputs.ts";
import { type Manifest, manifestOf } from "../results/manifest.ts";
import type { Results } from "../results/results.ts";
import type { FinishedChapter } from "./finish-chapter.ts";

const baseRenderers = [
  "markdown-it",
  "markdown-it-footnote",
  "markdown-it-github-alerts",
  "esbuild",
  ...fontPackages,
];

interface Sources {
  own: Inputs;
  chaptersDir: string;
  pathNames: PathNames;
}

export function describeBuild(
  finished: FinishedChapter[],
  results: Results,
  { own, chaptersDir, pathNames }: Sources,
): Manifest {
  const chapters = finished.map(({ module }) => module.chapter);
  const inputs = new Map([
    ...own,
    ...finished.flatMap((each) => [...each.inputs]),
    ...chapters.map(({ path, source }) => [path, sha256(source)] as const),
  ]);
  return manifestOf(results, {
    inputs: [...inputs].map(([path, hash]) => [inputName(path, chaptersDir, pathNames), hash]),
    engines: finished.flatMap(({ run }) => run.engines),
    renderer: installed([
      ...baseRenderers,
      ...finished.flatMap(({ rendered }) => [...rendered.draft.renderers]),
    ]),
    packages: [
      ...installed(chapters.some(({ snippets }) => snippets.length > 0) ? ["typescript"] : []),
      ...finished.flatMap(({ run }) => run.packages),
    ],
  });
}

function installed(names: string[]): PackageVersion[] {
  return [...new Set(names)].flatMap((name) => packageAt(dependencyDir(name)) ?? []);
}
