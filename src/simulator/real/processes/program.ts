import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { UsageError } from "../../../common/usage-error.ts";

/** A TypeScript file that exports `main`, compiled with all that it imports. */
export interface Program {
  readonly name: string;
  readonly code: string;
}

const programs = new Map<string, Promise<Program>>();

/** Compiled once in each process. `main` is given the exports of `module`, if one is named. */
export function programOf(entry: URL, module?: string): Promise<Program> {
  const key = JSON.stringify([entry, module]);
  const program = programs.get(key) ?? compile(fileURLToPath(entry), module);
  programs.set(key, program);
  return program;
}

async function compile(entry: string, module: string | undefined): Promise<Program> {
  const { build } = await import("esbuild");
  const exported = module === undefined ? "" : `require(${JSON.stringify(module)})`;
  const { outputFiles } = await build({
    stdin: {
      contents: `import { main } from ${JSON.stringify(entry)}; main(${exported});`,
      resolveDir: fileURLToPath(new URL(".", import.meta.url)),
    },
    bundle: true,
    write: false,
    platform: "node",
    target: "node20.19",
    logLevel: "silent",
    tsconfigRaw: {},
    // boot.cjs hands the program a `require` that finds these, and no `import`.
    format: "cjs",
    supported: { "dynamic-import": false },
    external: ["better-sqlite3", "pg", "@electric-sql/pglite", "esbuild"],
    alias: { "lost-reply/simulator": fileURLToPath(new URL("../../index.ts", import.meta.url)) },
  }).catch((error: Error) => {
    if (module === undefined) throw error;
    throw new UsageError(`Cannot load ${module} in another process. ${error.message}`);
  });
  return { name: basename(entry, ".ts"), code: outputFiles[0]?.text ?? "" };
}
