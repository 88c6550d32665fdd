// All that a reader needs to build a report again: its inputs, and the generator.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { zipSync } from "fflate";
import { packageDependencies, packageName, readPackageJson } from "../../common/package-info.ts";
import { compiledDir, installedDir, packageDir } from "../../common/sources.js";
import { decodeText, missingHash } from "../../notebook/read-file.ts";
import { fail } from "../base/problem.ts";
import type { SourceArchive } from "../render/page/rerun.ts";
import { type Inputs, ownInputPrefix, requireUnchanged } from "../results/inputs.ts";
import type { Versions } from "../results/results.ts";

/** Without this, unzip takes the names for those of DOS, and spoils any that is not ASCII. */
const asOnUnix = { os: 3, attrs: 0o100644 * 2 ** 16 };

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
    if (!name.startsWith(ownInputPrefix)) requirePublic(path, dirname(chaptersDir));
    const bytes = readFileSync(path);
    // Git may change the line ends of code and prose, which must not change the page. Data stays as it is.
    const isText = /\.(md|[cm]?[jt]s|json|css|sql)$/.test(name);
    const content = isText ? Buffer.from(decodeText(bytes) ?? bytes) : bytes;
    const inArchive = isOwnReport ? name.replace(new RegExp(`^${ownInputPrefix}`), "") : name;
    return [[inArchive, content] as const];
  });
  requireUnchanged(inputs);
  files.sort(([a], [b]) => (a < b ? -1 : 1));
  // A zip file stores local time, so this gives the same bytes in every time zone.
  const mtime = new Date(2000, 0, 1);
  const zip = zipSync(Object.fromEntries(files), { mtime, level: 9, ...asOnUnix });
  const others = isOwnReport ? [] : otherPackages(packages, chaptersDir);
  const commands = [
    isOwnReport ? "npm ci" : `npm ci --prefix ${packageName}`,
    ...(others.length > 0 ? [`npm install --prefix . ${others.join(" ")}`] : []),
    `node ${isOwnReport ? "" : ownInputPrefix}src/cli/bin.js verify ../index.html`,
  ];
  return { zip: Buffer.from(zip), commands };
}

function requirePublic(path: string, projectDir: string): void {
  // A symbolic link may lead anywhere.
  const names = [
    relative(projectDir, path),
    relative(realpathSync(projectDir), realpathSync(path)),
  ];
  if (!names.some((name) => isAbsolute(name) || /(^|[\\/])\./.test(name))) return;
  fail(
    { path },
    '"publish-source" does not publish a hidden file, or one from outside the project. Move or rename it.',
  );
}

/** The author's own packages, with their types, as "name@version". */
function otherPackages(packages: Versions, chaptersDir: string): string[] {
  const importer = join(chaptersDir, "chapter");
  return Object.keys(packages)
    .filter((name) => !packageDependencies.includes(name))
    .flatMap((name) => {
      const dir = installedDir(name, importer);
      const typesDir = installedDir(`@types/${name.replace(/^@(.*)\//, "$1__")}`, importer);
      // The reader would get whatever the public registry has under that name.
      if (dir && (readPackageJson(dir).private || !realpathSync(dir).includes("node_modules"))) {
        fail(
          { path: dir },
          '"publish-source" cannot offer a private or linked package. Import its files by their paths.',
        );
      }
      const own = `${name}@${packages[name]?.split(", ").at(-1)}`;
      const types = typesDir && readPackageJson(typesDir);
      return types ? [own, `${types.name}@${types.version}`] : [own];
    });
}
