// The programs of the simulator's own child processes.
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Plugin } from "esbuild";
import { nodeBundle } from "../../../common/bundle-options.ts";
import { cached } from "../../../common/cached.ts";
import { temporaryFolder } from "../../../common/processes/janitor.ts";
import { sourceDir } from "../../../common/sources.js";

const programs = new Map<string, Promise<string>>();

/**
 * The path of a program that calls the `main` of `entry`. It is bundled from the source, and not taken
 * from dist/, so that `watch` follows an edit to a built-in protocol.
 */
export function programOf(entry: string): Promise<string> {
  return cached(programs, entry, () => bundle(join(sourceDir, "simulator/multi-process", entry)));
}

export type HttpPrograms = Readonly<Record<"relay" | "warehouse", string>>;

/** The two programs of an injected fault or a soak, which talk HTTP to each other. */
export async function httpPrograms(): Promise<HttpPrograms> {
  const relay = await programOf("processes/relay-process.ts");
  return { relay, warehouse: await programOf("processes/warehouse-process.ts") };
}

async function bundle(path: string): Promise<string> {
  const { build } = await import("esbuild");
  const outfile = join(temporaryFolder().path, `${basename(path, ".ts")}.cjs`);
  await build({
    ...nodeBundle,
    stdin: {
      contents: `import { main } from ${JSON.stringify(path)}; main();`,
      resolveDir: sourceDir,
    },
    outfile,
    // Node starts sooner without its loader of ES modules, and a chapter starts dozens of these.
    format: "cjs",
    write: true,
    // Our code finds the package from its own address, and the bundle lies elsewhere.
    define: { "import.meta.url": JSON.stringify(pathToFileURL(path)) },
    plugins: [nativePackages],
  });
  return outfile;
}

/** These load files of their own, so they stay where they are installed. */
const nativePackages: Plugin = {
  name: "native-packages",
  setup(build) {
    build.onResolve(
      { filter: /^(better-sqlite3|pg|@electric-sql\/pglite|esbuild)$/ },
      ({ path, kind }) => {
        const file = createRequire(import.meta.url).resolve(path);
        // `import()` needs a URL on Windows, and `require` needs a path.
        return {
          path: kind === "dynamic-import" ? pathToFileURL(file).href : file,
          external: true,
        };
      },
    );
  },
};
