// Whether dist/ was compiled from today's src/. JavaScript, because it runs before anything is compiled.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, sep } from "node:path";

/** Found by the package's name, so that the answer is the same from src/ and from dist/. */
export const packageDir = dirname(
  createRequire(import.meta.url).resolve("lost-reply/package.json"),
);
export const sourceDir = join(packageDir, "src");
export const compiledDir = join(packageDir, "dist");
export const typesDir = join(compiledDir, "types");
/** Holds the fingerprint of the sources that dist/ was compiled from, and the names of its files. */
export const stampPath = join(compiledDir, "sources.json");

/**
 * Whether a file is source of the package as it is installed: no test, log or editor's backup.
 * @param {string} path
 */
export function isOwnSource(path) {
  return (
    path.startsWith(sourceDir + sep) &&
    /\.([cm]?[jt]s|css|html|json|md|sql|svg|woff2)$/.test(path) &&
    !/[\\/]([.#]|testing[\\/])|\.test\.ts$/.test(path.slice(sourceDir.length))
  );
}

export function sourceFiles() {
  return readdirSync(sourceDir, { recursive: true, withFileTypes: true })
    .flatMap((entry) => (entry.isFile() ? entry.parentPath + sep + entry.name : []))
    .filter(isOwnSource)
    .sort();
}

/**
 * Where the file `importer` finds a package. Many do not export their package.json.
 * @param {string} name
 * @param {string} importer
 */
export function installedDir(name, importer) {
  const candidates = createRequire(importer).resolve.paths(name) ?? [];
  return candidates.map((dir) => join(dir, name)).find((dir) => existsSync(dir));
}

/** dist/ has a copy of these. They have many files, or much that we do not use, so a copy loads sooner. */
export const copiedPackages = [
  ...["markdown-it", "markdown-it-footnote", "parse5"],
  ...["prism-code-editor", "vega", "vega-lite", "d3-format", "p-limit", "zod"],
];

export function fingerprint() {
  const hash = createHash("sha256");
  // dist/ also has an empty database, which PGlite has made.
  for (const name of [...copiedPackages, "@electric-sql/pglite"]) {
    const dir = installedDir(name, import.meta.url) ?? name;
    hash.update(JSON.parse(readFileSync(join(dir, "package.json"), "utf8")).version);
  }
  for (const path of sourceFiles()) {
    const name = path.slice(sourceDir.length).replaceAll(sep, "/");
    hash.update(`\0${name}\0`).update(readFileSync(path));
  }
  return hash.digest("hex");
}

export function isCompiled() {
  try {
    /** @type {{ fingerprint: string, files: string[] }} */
    const stamp = JSON.parse(readFileSync(stampPath, "utf8"));
    return (
      stamp.fingerprint === fingerprint() &&
      stamp.files.every((name) => existsSync(join(compiledDir, name)))
    );
  } catch {
    // The stamp is missing or damaged.
    return false;
  }
}
