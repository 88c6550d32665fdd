import { isBuiltin } from "node:module";
import { dirname, extname } from "node:path";
import { pathToFileURL } from "node:url";
import type { Loader, OnLoadResult, Plugin } from "esbuild";
import { messageOf } from "../../common/errors.ts";
import { packageDir } from "../../common/sources.js";
import { readText } from "../../notebook/read-file.ts";
import { displayPath } from "../base/problem.ts";
import type { ChapterModule } from "./chapter-module.ts";

/** What `import.meta` is replaced with. Each file that uses it imports its own. */
export const fileMetaName: string = "__fileMeta";

/** Loads the chapter and the files that it imports, keeping the meaning of `import.meta`. */
export function sourcesPlugin(module: ChapterModule, track: (path: string) => void): Plugin {
  return {
    name: "sources",
    setup(build) {
      build.onResolve({ filter: /^chapter:$/ }, () => ({ path: module.path }));
      build.onResolve({ filter: /^file-meta:$/ }, ({ importer }) => ({
        namespace: "file-meta",
        path: importer === module.path ? module.chapter.path : importer,
      }));
      build.onLoad({ filter: /./, namespace: "file-meta" }, ({ path }) => fileMeta(path));
      build.onLoad({ filter: /./, namespace: "file" }, ({ path, with: attributes }) => {
        if (path === module.path) return withFileMeta(module.code, path);
        track(path);
        const isText = path.endsWith(".txt") && attributes.type !== "bytes";
        if (!isText && !/\.([cm]?[jt]s|json)$/.test(path)) return undefined;
        try {
          const contents = readText(path, displayPath(path));
          if (isText) return { contents, loader: "text" };
          return withFileMeta(withCommonJsNames(contents, path), path);
        } catch (error) {
          return { errors: [{ text: messageOf(error) }] };
        }
      });
    },
  };
}

function withFileMeta(code: string, path: string): OnLoadResult {
  const loader = extname(path).replace(/^\.[cm]?/, "") as Loader;
  // At the end, where it moves no line; imports are hoisted.
  const needsMeta = loader !== "json" && code.includes("import.meta");
  const suffix = needsMeta ? `\nimport ${fileMetaName} from "file-meta:";` : "";
  return { contents: code + suffix, loader, resolveDir: dirname(path) };
}

/** A bundle is an ES module, which lacks these. They go on the first line, so that no line moves. */
function withCommonJsNames(code: string, path: string): string {
  if (!/\.(c[jt]s|js)$/.test(path)) return code;
  const declarations = Object.entries({ __dirname: dirname(path), __filename: path })
    .filter(([name]) => code.includes(name))
    .filter(([name]) => !new RegExp(`\\b(const|let|var)\\s+${name}\\b`).test(code))
    .map(([name, value]) => `var ${name} = ${JSON.stringify(value)};`);
  return code.replace(/^(#!.*\n)?/, (shebang) => shebang + declarations.join(""));
}

function fileMeta(path: string): OnLoadResult {
  const fields = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) };
  return {
    contents: `const meta = ${JSON.stringify(fields)};
      export default { ...meta, resolve: (name) => __resolve(name, meta.url) };`,
  };
}

/** Leaves installed packages out of the bundle, and names them by where they are installed. */
export const installedPackages: Plugin = {
  name: "installed-packages",
  setup(build) {
    build.onResolve({ filter: /^[@\w][^:]*$/ }, async ({ path, kind, resolveDir, pluginData }) => {
      if (pluginData || isBuiltin(path)) return undefined;
      const from = (dir: string): ReturnType<typeof build.resolve> =>
        build.resolve(path, { kind, resolveDir: dir, pluginData: true });
      let found = await from(resolveDir);
      if (!found.path && path === "better-sqlite3") found = await from(packageDir);
      if (!found.path) {
        const text = `Cannot find the package "${path}". Install it in or above the chapters folder.`;
        return { errors: [{ text }] };
      }
      // Node could not load these by itself.
      if (/\.([cm]?ts|json)$/.test(found.path)) return { path: found.path };
      const isRequire = kind.startsWith("require");
      return { path: isRequire ? found.path : pathToFileURL(found.path).href, external: true };
    });
  },
};
