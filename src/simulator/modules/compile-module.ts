// Turns a reader's protocol module, with all that it imports, into code that can be run many times.
import { readFileSync, statSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Loader, Plugin } from "esbuild";
import { nodeBundle } from "../../common/bundle-options.ts";
import { attempt, messageOf, UsageError } from "../../common/errors.ts";
import { host } from "../../common/host.ts";
import { type Node, parseModule, type Wrapper, walk, wrap } from "../../common/syntax-tree.ts";

/** Plain data, so that it can be sent to another process. */
export interface CompiledModule {
  readonly path: string;
  /** The body of a CommonJS function, whose parameters module-copies.ts lists. */
  readonly code: string;
  readonly sourceMap: string;
}

export async function compileModule(file: string | URL): Promise<CompiledModule> {
  const path = String(file).startsWith("file:") ? fileURLToPath(file) : resolve(String(file));
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw new UsageError(`There is no file ${file}.`);
  }
  const { build } = await import("esbuild");
  const { outputFiles } = await build({
    ...nodeBundle,
    entryPoints: [path],
    // Nothing is written. The source map names files from here.
    outdir: dirname(path),
    format: "cjs",
    sourcemap: "external",
    sourcesContent: false,
    define: {
      "import.meta.url": JSON.stringify(pathToFileURL(path)),
      globalThis: "__global",
      global: "__global",
      process: "__global.process",
    },
    external: ["lost-reply/simulator"],
    plugins: [ownFiles],
  }).catch((error) => {
    const reason = /Top-level await/.test(messageOf(error))
      ? "A protocol's module is run again for each pass, so it cannot use top-level await."
      : messageOf(error);
    throw new UsageError(`Cannot load ${file}. ${reason}`);
  });
  const textOf = (extension: string): string =>
    outputFiles.find((output) => output.path.endsWith(extension))?.text ?? "";
  return { path, code: textOf(".js"), sourceMap: textOf(".map") };
}

const ownFiles: Plugin = {
  name: "own-files",
  setup(build) {
    build.onLoad({ filter: /./, namespace: "file" }, ({ path }) => {
      host().recordInput?.(path);
      if (!/\.[cm]?[jt]s$/.test(path) || /[\\/]node_modules[\\/]/.test(path)) return undefined;
      const loader = extname(path).replace(/^\.[cm]?/, "") as Loader;
      return { contents: withChecks(readFileSync(path, "utf8")), loader };
    });
  },
};

/**
 * Shows us each generator that the code makes, and each error that it catches: see
 * language/mistakes.ts. Nothing moves to another line. esbuild reports any syntax error.
 */
function withChecks(code: string): string {
  const program = attempt(() => parseModule(code));
  const wrappers: Wrapper[] = [];
  const visit = (node: Node, ancestors: readonly Node[]): void => {
    const [start, end, parent] = [Number(node.start), Number(node.end), ancestors.at(-1)];
    if (isCheckedCall(node, parent)) wrappers.push([start, end, " __mustRun(", ")"]);
    if (isCallback(node, parent)) wrappers.push([start, end, " __step(", ")"]);
    // An inner try sees the error before the protocol's own catch or finally does.
    if (parent?.type === "TryStatement" && parent.block === node && node.body.length > 0) {
      wrappers.push([start + 1, end - 1, " try {", "} catch (error) { throw __caught(error); } "]);
    }
  };
  if (program) walk(program, visit);
  return wrap(code, wrappers);
}

function isCheckedCall(node: Node, parent?: Node): boolean {
  if (parent?.type === "YieldExpression" && parent.delegate) return false;
  // A wrapper in the middle of `a?.b().c` would change what the `?.` skips.
  if (node.type === "OptionalCallExpression")
    return !/^(Optional|TSNonNull)/.test(`${parent?.type}`);
  return node.type === "CallExpression" && !/^(Super|Import)$/.test(node.callee.type);
}

/** Whether this is the `f` of `rows.forEach(f)` or `rows.map(f)`. */
function isCallback(node: Node, parent?: Node): boolean {
  if (!parent || !("callee" in parent) || !("property" in parent.callee)) return false;
  const isFirst = Object(parent).arguments?.[0] === node && node.type !== "SpreadElement";
  return isFirst && ["forEach", "map"].includes(Object(parent.callee.property).name);
}
