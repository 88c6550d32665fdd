import { mkdirSync, writeFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { BuildOptions } from "esbuild";
import { packageDir, sourceDir } from "../../common/sources.js";
import { isInside } from "../base/paths.ts";
import type { ChapterModule } from "./chapter-module.ts";
import { bundle, ownEntryPoints } from "./esbuild.ts";
import { fileMetaName, installedPackages, sourcesPlugin } from "./plugins.ts";

export interface Bundle {
  entryUrl: string;
  /** The source map of each file of the bundle, by the file's URL. It is parsed on first use. */
  sourceMaps: Map<string, () => SourceMap>;
  /** The packages and modules of Node that it imports, even if only when it needs them. */
  imports: { url: string; isByAuthor: boolean }[];
}

const options: BuildOptions = {
  entryPoints: { chapter: "chapter:" },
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
  banner: {
    js: `import { createRequire as __createRequire } from "node:module";
      const require = __createRequire(import.meta.url), __resolve = import.meta.resolve;`,
  },
};

/** Writes a chapter, with the files that it imports, into `dir` as JavaScript. */
export async function bundleChapter(
  module: ChapterModule,
  dir: string,
  track: (path: string) => void,
): Promise<Bundle> {
  const plugins = [sourcesPlugin(module, track), ownEntryPoints, installedPackages];
  const { outputFiles, metafile } = await bundle(
    { ...options, outdir: dir, plugins },
    (message, at) => ({
      message,
      at: at?.path === module.path ? module.locate(at) : (at ?? { path: module.chapter.path }),
    }),
  );
  const sourceMaps: Bundle["sourceMaps"] = new Map();
  mkdirSync(dir, { recursive: true });
  for (const { path, text } of outputFiles) {
    if (path.endsWith(".map")) sourceMaps.set(pathToFileURL(path.slice(0, -4)).href, lazyMap(text));
    else writeFileSync(path, text);
  }
  const imports = Object.entries(metafile.inputs).flatMap(([name, { imports }]) => {
    const isByAuthor = !isInside(sourceDir, resolve(packageDir, name));
    return imports
      .filter(({ external, path }) => external && path !== "<runtime>")
      .map(({ path: url }) => ({ url, isByAuthor }));
  });
  return { entryUrl: pathToFileURL(join(dir, "chapter.mjs")).href, sourceMaps, imports };
}

function lazyMap(text: string): () => SourceMap {
  let map: SourceMap | undefined;
  return () => (map ??= new SourceMap(JSON.parse(text)));
}
