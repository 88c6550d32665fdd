import { isBuiltin } from "node:module";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import type { Loader, Plugin } from "esbuild";
import { messageOf } from "../../common/errors.ts";
import { packageDir } from "../../common/sources.js";
import { readText } from "../../notebook/read-file.ts";
import { displayPath } from "../base/problem.ts";
import type { ChapterModule } from "./chapter-module.ts";

/** What `import.meta` is replaced with. Each file that uses it declares its own. */
export const fileMetaName: string = "__fileMeta";

/** Loads the chapter and the files that it imports. */
export function sourcesPlugin(module: ChapterModule, track: (path: string) => void): Plugin {
  return {
    name: "sources",
    setup(build) {
      build.onResolve({ filter: /^chapter:$/ }, () => ({ path: module.path }));
      build.onLoad({ filter: /./, namespace: "file" }, ({ path, with: attributes }) => {
        if (path === module.path)
          return { contents: withOwnPlace(module.code, module.chapter.path), loader: "ts" };
        track(path);
        const isText = path.endsWith(".txt") && attributes.type !== "bytes";
        const loader = (isText ? "text" : /\.[cm]?([jt]s|json)$/.exec(path)?.[1]) as
          | Loader
          | undefined;
        if (!loader) return undefined;
        try {
          const text = readText(path, displayPath(path));
          return { contents: /^[jt]s$/.test(loader) ? withOwnPlace(text, path) : text, loader };
        } catch (error) {
          return { errors: [{ text: messageOf(error) }] };
        }
      });
    },
  };
}

/** Declares the names by which a file finds its place. They go on the first line, so that no line moves. */
function withOwnPlace(code: string, path: string): string {
  const [file, dir, url] = [path, dirname(path), pathToFileURL(path)].map((it) =>
    JSON.stringify(it),
  );
  const meta = `{ filename: ${file}, dirname: ${dir}, url: ${url}, resolve: (name) => __resolve(name, ${url}) }`;
  const ofCommonJs = Object.entries(
    /\.(c[jt]s|js)$/.test(path) ? { __dirname: dir, __filename: file } : {},
  )
    .filter(([name]) => code.includes(name))
    .filter(([name]) => !new RegExp(`\\b(const|let|var)\\s+${name}\\b`).test(code));
  const names = [...ofCommonJs, ...(code.includes("import.meta") ? [[fileMetaName, meta]] : [])];
  const declarations = names.map(([name, value]) => `var ${name} = ${value};`);
  return code.replace(/^(#!.*\n)?/, (shebang) => shebang + declarations.join(""));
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
