import { mkdirSync, writeFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { BuildResult, Metafile } from "esbuild";
import { nodeBundle } from "../../common/bundle-options.ts";
import { packageDir, sourceDir } from "../../common/sources.js";
import { isInside } from "../base/paths.ts";
import type { ChapterModule } from "./chapter-module.ts";
import { esbuild, isBuildFailure, ownEntryPoints } from "./esbuild.ts";
import { fileMetaName, installedPackages, sourcesPlugin } from "./plugins.ts";
import { explainBuildFailure } from "./syntax-errors.ts";

export interface Bundle {
  entryUrl: string;
  /** The source map of each file of the bundle, by the file's URL. It is parsed on first use. */
  sourceMaps: Map<string, () => SourceMap>;
  /** Whether the author's own code imports a package or a module of Node. */
  importsExternal: boolean;
  /** The files of installed packages that were loaded, given the URLs that the runner noted. */
  packageFiles(loadedUrls: string[]): string[];
}

const banner = [
  'import { createRequire as __createRequire } from "node:module";',
  "const require = __createRequire(import.meta.url), __resolve = import.meta.resolve;",
  "__snippets.loaded(import.meta.url);",
].join(" ");

/** Writes a chapter, with the files that it imports, into `dir` as JavaScript. */
export async function bundleChapter(
  module: ChapterModule,
  dir: string,
  track: (path: string) => void,
): Promise<Bundle> {
  const { outputFiles, metafile } = await build(module, dir, track);
  const sourceMaps: Bundle["sourceMaps"] = new Map();
  mkdirSync(dir, { recursive: true });
  for (const { path, text } of outputFiles) {
    if (path.endsWith(".map")) sourceMaps.set(pathToFileURL(path.slice(0, -4)).href, lazyMap(text));
    else writeFileSync(path, noteLazyPackages(text, metafile));
  }
  const packagesOf = new Map(
    Object.entries(metafile.outputs).map(([name, { imports }]) => [
      pathToFileURL(resolve(packageDir, name)).href,
      imports.filter(({ kind }) => kind === "import-statement").map(({ path }) => path),
    ]),
  );
  const importsExternal = Object.entries(metafile.inputs).some(
    ([name, { imports }]) =>
      imports.some(({ external, path }) => external && path !== "<runtime>") &&
      !isInside(sourceDir, resolve(packageDir, name)),
  );
  return {
    entryUrl: pathToFileURL(join(dir, "chapter.mjs")).href,
    sourceMaps,
    importsExternal,
    packageFiles: (loadedUrls) =>
      loadedUrls
        .flatMap((url) => packagesOf.get(url) ?? url)
        .filter((url) => url.startsWith("file:"))
        .map((url) => fileURLToPath(url)),
  };
}

function lazyMap(text: string): () => SourceMap {
  let map: SourceMap | undefined;
  return () => (map ??= new SourceMap(JSON.parse(text)));
}

async function build(
  module: ChapterModule,
  dir: string,
  track: (path: string) => void,
): Promise<BuildResult<typeof nodeBundle>> {
  try {
    return await esbuild.build({
      ...nodeBundle,
      entryPoints: { chapter: "chapter:" },
      outdir: dir,
      outExtension: { ".js": ".mjs" },
      // Without splitting, the packages of a lazily imported file would load at the start.
      splitting: true,
      keepNames: true,
      sourcemap: "external",
      sourcesContent: false,
      // Resolve as Node does.
      conditions: [],
      mainFields: ["main"],
      // An import with a computed name could not be found from the bundle, or tracked as an input.
      logOverride: { "unsupported-dynamic-import": "error", "unsupported-require-call": "error" },
      define: { "import.meta": fileMetaName },
      banner: { js: banner },
      plugins: [sourcesPlugin(module, track), ownEntryPoints, installedPackages],
    });
  } catch (error) {
    throw isBuildFailure(error) ? await explainBuildFailure(module, error) : error;
  }
}

/** The manifest lists the packages that were really loaded, so a lazy import reports itself. */
function noteLazyPackages(code: string, { inputs }: Metafile): string {
  const lazy = Object.values(inputs)
    .flatMap(({ imports }) => imports)
    .filter(({ kind, external }) => external && kind === "dynamic-import")
    .map(({ path }) => JSON.stringify(path));
  return [...new Set(lazy)].reduce(
    (text, url) => text.replaceAll(`import(${url})`, () => `import(__snippets.loaded(${url}))`),
    code,
  );
}
