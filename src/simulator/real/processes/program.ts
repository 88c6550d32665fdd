// The one loader of TypeScript that runs outside a chapter: a child's program, a reader's protocol.
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Plugin } from "esbuild";
import { nodeBundle } from "../../../common/bundle-options.ts";
import { UsageError } from "../../../common/errors.ts";
import { temporaryFolder } from "../../../common/processes/janitor.ts";
import { compiledDir, sourceDir } from "../../../common/sources.js";

const programs = new Map<string, Promise<string>>();

/**
 * The path of a program that calls the `main` of `entry`, with the exports of a reader's `module`
 * if one is named. It is compiled once, so that no child has to start a compiler.
 */
export function programOf(entry: string, module?: string): Promise<string> {
  const path = join(sourceDir, "simulator/real", entry);
  const code = `import { main } from ${JSON.stringify(path)};
    main(${module === undefined ? "" : `await import(${JSON.stringify(module)})`});`;
  const program = programs.get(code) ?? bundle(code, basename(path, ".ts"), module, false);
  programs.set(code, program);
  return program;
}

export type HttpPrograms = Readonly<Record<"relay" | "warehouse", string>>;

/** The two programs of an injected fault or a soak, which talk HTTP to each other. */
export async function httpPrograms(): Promise<HttpPrograms> {
  const relay = await programOf("processes/relay-process.ts");
  return { relay, warehouse: await programOf("processes/warehouse-process.ts") };
}

/** The path of a reader's module for this process, whose simulator it shares. Its `load` runs it. */
export function bundleOf(module: string): Promise<string> {
  return bundle(
    `export const load = () => import(${JSON.stringify(module)});`,
    "protocol",
    module,
    true,
  );
}

async function bundle(
  contents: string,
  name: string,
  module: string | undefined,
  isForThisProcess: boolean,
): Promise<string> {
  const { build } = await import("esbuild");
  const compiled = pathToFileURL(join(compiledDir, "simulator.js")).href;
  const outfile = join(temporaryFolder().path, `${name}.mjs`);
  await build({
    ...nodeBundle,
    stdin: { contents, resolveDir: dirname(outfile) },
    outfile,
    write: true,
    sourcemap: isForThisProcess && "inline",
    // Our code finds the package from its own address, and the bundle lies elsewhere.
    define: { "import.meta.url": JSON.stringify(compiled) },
    banner: {
      js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);',
    },
    // The module may lie where `lost-reply` is not installed.
    alias: {
      "lost-reply/simulator": isForThisProcess ? compiled : join(sourceDir, "simulator/index.ts"),
    },
    external: [compiled],
    plugins: [nativePackages],
  }).catch((error: Error) => {
    throw module === undefined ? error : new UsageError(`Cannot load ${module}. ${error.message}`);
  });
  return outfile;
}

/** These load files of their own, so they stay where they are installed. */
const nativePackages: Plugin = {
  name: "native-packages",
  setup(build) {
    build.onResolve({ filter: /^(better-sqlite3|pg|@electric-sql\/pglite|esbuild)$/ }, (wanted) => {
      const path = createRequire(import.meta.url).resolve(wanted.path);
      const isRequired = wanted.kind === "require-call";
      return { path: isRequired ? path : pathToFileURL(path).href, external: true };
    });
  },
};
