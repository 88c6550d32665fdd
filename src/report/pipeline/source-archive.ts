// All that a reader needs to build a report again: its inputs, and the generator.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { zipSync } from "fflate";
import { packageDependencies, packageName } from "../../common/package-info.ts";
import { compiledDir, packageDir } from "../../common/sources.js";
import { decodeText, missingHash } from "../../notebook/read-file.ts";
import { fail } from "../base/problem.ts";
import type { SourceArchive } from "../render/page/rerun.ts";
import { type Inputs, ownInputPrefix, requireUnchanged } from "../results/inputs.ts";
import type { Versions } from "../results/results.ts";

/** The names of the files beside src/ that the generator needs, by their paths. */
export function packageFiles(): Map<string, string> {
  const names = ["package.json", "package-lock.json", "tsconfig.json", "tsconfig.types.json"];
  return new Map(
    names.map((name) => {
      // An installed package has only the compiler's copy of the lock file.
      const path = [join(packageDir, name), join(compiledDir, `${name}.copy`)].find(existsSync);
      return [path ?? fail({ path: name }, "The package lacks this file."), ownInputPrefix + name];
    }),
  );
}

/** `nameOf` gives the name that an input has in the manifest. */
export function sourceArchive(
  inputs: Inputs,
  nameOf: (path: string) => string,
  chaptersDir: string,
  packages: Versions,
): SourceArchive {
  // The package's own chapters reach its source by relative paths, so the two stay together.
  const isOwnReport = relative(packageDir, dirname(chaptersDir)) === "";
  const files = [...inputs].flatMap(([path, hash]) => {
    const name = nameOf(path);
    if (hash === missingHash || name.startsWith("node_modules/")) return [];
    if (/^outside\/|(^|\/)\./.test(name)) {
      fail(
        { path },
        '"publish-source" does not publish a hidden file, or one from outside the project. Move or rename it.',
      );
    }
    const bytes = readFileSync(path);
    // Text is stored as it is hashed, so that line ends do not change the page.
    const content = Buffer.from(decodeText(bytes) ?? bytes);
    const inArchive = isOwnReport ? name.replace(new RegExp(`^${ownInputPrefix}`), "") : name;
    return [[inArchive, content] as const];
  });
  requireUnchanged(inputs);
  files.sort(([a], [b]) => (a < b ? -1 : 1));
  // A zip file stores local time, so this gives the same bytes in every time zone.
  const zip = zipSync(Object.fromEntries(files), { mtime: new Date(2000, 0, 1) });
  const others = Object.entries(isOwnReport ? {} : packages)
    .filter(([name]) => !packageDependencies.includes(name))
    .map(([name, versions]) => `${name}@${versions.split(", ").at(-1)}`);
  const commands = [
    isOwnReport ? "npm ci" : `npm ci --prefix ${packageName}`,
    ...(others.length > 0 ? [`npm install --prefix . ${others.join(" ")}`] : []),
    `node ${isOwnReport ? "" : ownInputPrefix}src/cli/bin.js verify ../index.html`,
  ];
  return { zip: Buffer.from(zip), commands };
}
