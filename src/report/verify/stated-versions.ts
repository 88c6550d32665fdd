import { packageDependencies } from "../../common/package-info.ts";
import type { Manifest, Versions } from "../results/manifest.ts";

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
  // Which of our drivers a chapter loads depends on --postgres-url.
  const packages = new Set([...Object.keys(rerun.packages), ...packageDependencies]);
  const stated = [...packages].filter((name) => Object.hasOwn(published.packages, name)).sort();
  return {
    ...rerun,
    platform: platform.test(published.platform) ? published.platform : rerun.platform,
    runtime: adopt(Object.keys(rerun.runtime), published.runtime, rerun.runtime),
    packages: adopt(stated, published.packages, rerun.packages),
  };
}

function adopt(names: string[], stated: Versions, own: Versions): Versions {
  return Object.fromEntries(
    names.map((name) => {
      const text = stated[name] ?? "";
      return [name, version.test(text) ? text : (own[name] ?? "(a version number)")];
    }),
  );
}
