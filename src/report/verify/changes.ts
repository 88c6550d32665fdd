import type { Manifest, Versions } from "../results/manifest.ts";

/** An input or a version that is not the published one. Absent on the side that lacks it. */
export interface Change {
  name: string;
  published?: string;
  rerun?: string;
}

export interface Changes {
  inputs: Change[];
  renderer: Change[];
  /** The platform, Node, the engines and the other packages. */
  runtime: Change[];
}

/** A partial rerun says nothing about what only the other chapters use. */
export function compareManifests(
  published: Manifest,
  rerun: Manifest,
  isPartial: boolean,
): Changes {
  const compare = (pick: (manifest: Manifest) => Versions): Change[] => {
    const [before, after] = [
      new Map(Object.entries(pick(published))),
      new Map(Object.entries(pick(rerun))),
    ];
    return [...new Set([...after.keys(), ...(isPartial ? [] : before.keys())])]
      .map((name) => ({ name, published: before.get(name), rerun: after.get(name) }))
      .filter((change) => change.published !== change.rerun);
  };
  return {
    inputs: compare(({ inputs }) => inputs),
    renderer: compare(({ renderer }) => renderer),
    runtime: compare(({ platform, runtime, packages }) => ({ platform, ...runtime, ...packages })),
  };
}

/** Whether the inputs or renderers have changed, so that an unedited page may differ. */
export function hasOtherSources(changes: Changes | undefined): boolean {
  return !changes || changes.inputs.length + changes.renderer.length > 0;
}
