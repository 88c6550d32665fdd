import type { Manifest, Versions } from "../results/results.ts";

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

// These patterns are strict, so that nobody can add a sentence to a page as a "version".
const prerelease = /(-?(alpha|beta|canary|dev|devel|next|nightly|node|pre|rc)[\da-f.]{0,24})?/
  .source;
const oneVersion = `\\d{1,9}(\\.\\d{1,9}){0,4}${prerelease}( \\((PGlite|server)\\))?`;
const version = new RegExp(`^${oneVersion}(, ${oneVersion}){0,3}$`);
const platform =
  /^(aix|android|darwin|freebsd|linux|netbsd|openbsd|sunos|win32)-(arm|arm64|ia32|loong64|mips|mipsel|ppc|ppc64|riscv64|s390|s390x|x64)$/;

/**
 * The manifest that the rerun would have on the publisher's machine. The platform and the version
 * numbers are all that we ever take from the file under test, since no rerun can confirm them.
 */
export function withStatedVersions(rerun: Manifest, published: Manifest): Manifest {
  return {
    ...rerun,
    platform: platform.test(published.platform) ? published.platform : rerun.platform,
    runtime: adopt(published.runtime, rerun.runtime),
    packages: adopt(published.packages, rerun.packages),
  };
}

function adopt(stated: Versions, own: Versions): Versions {
  return Object.fromEntries(
    Object.entries(own).map(([name, ours]) => {
      const text = stated[name] ?? "";
      return [name, version.test(text) ? text : ours];
    }),
  );
}
