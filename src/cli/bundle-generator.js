// JavaScript, because it runs before anything can translate TypeScript.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const require = createRequire(import.meta.url);
const here = fileURLToPath(new URL(".", import.meta.url));

const entry = `
  import { entrust } from "../common/processes/janitor.ts";
  import { runProgram } from "./program.ts";
  entrust({ remove: [import.meta.dirname] });
  await runProgram();`;

/** `require` loads these packages three times as fast as `import` does. */
const required = ["commander", "markdown-it"];

/**
 * Leaves packages where they are installed.
 * @type {import("esbuild").Plugin}
 */
const installedPackages = {
  name: "installed-packages",
  setup(build) {
    build.onResolve({ filter: /^[@\w][^:]*$/ }, ({ path }) =>
      required.includes(path)
        ? { path, namespace: "required" }
        : { path: import.meta.resolve(path), external: true },
    );
    build.onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule("module").createRequire(${JSON.stringify(here)})("${path}");`,
    }));
  },
};

/** Bundles the generator's commands into a temporary folder, and returns the bundle's URL. */
export async function bundleGenerator() {
  const { outputFiles } = await require("esbuild").build({
    stdin: { contents: entry, resolveDir: here },
    absWorkingDir: here,
    outdir: "unwritten",
    outExtension: { ".js": ".mjs" },
    bundle: true,
    write: false,
    format: "esm",
    platform: "node",
    target: "node20.19",
    // Keeps lazy imports lazy.
    splitting: true,
    tsconfigRaw: {},
    logLevel: "silent",
    define: { "import.meta.url": "__sourceUrl" },
    plugins: [installedPackages],
  });
  const dir = mkdtempSync(join(tmpdir(), "lost-reply-"));
  process.on("exit", () => rmSync(dir, { recursive: true, force: true }));
  for (const { path, text } of outputFiles) {
    writeFileSync(join(dir, basename(path)), withSourceUrls(text));
  }
  return pathToFileURL(join(dir, "stdin.mjs")).href;
}

/**
 * Gives each `import.meta.url` the address of its own source, which esbuild names in a comment above
 * each file's code. A plugin could do it, at the cost of a message for every file.
 * @param {string} code
 */
function withSourceUrls(code) {
  let source = "";
  return code.replace(/^\/\/ (\S+\.[jt]s)$|__sourceUrl/gm, (found, name) => {
    if (name === undefined) return JSON.stringify(pathToFileURL(join(here, source)));
    source = name;
    return found;
  });
}
