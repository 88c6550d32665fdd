// Makes dist/: the command, the programs that it starts, and each export with its types.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { build } from "esbuild";
import { nodeBundle } from "../../common/bundle-options.ts";
import { swapIn } from "../../common/file-ledger.ts";
import { withLocks } from "../../common/lock.ts";
import { dependencyDir, packageDependencies } from "../../common/package-info.ts";
import {
  compiledDir,
  copiedPackages,
  fingerprint,
  isCompiled,
  packageDir,
  sourceFiles,
  stampPath,
  typesDir,
} from "../../common/sources.js";
import { filesBelow, portablePath } from "../../report/base/paths.ts";
import { hashInput } from "../../report/results/inputs.ts";
import {
  emptyClusterPath,
  makeEmptyCluster,
} from "../../simulator/in-process/stores/postgres-embedded.ts";
import { standaloneProbe } from "./standalone-probe.ts";

const entryPoints = {
  main: "src/cli/main.ts",
  "chart-worker": "src/report/render/chart/chart-worker.ts",
  notebook: "src/notebook/index.ts",
  simulator: "src/simulator/index.ts",
  portable: "src/simulator/portable.ts",
  playground: "src/simulator/playground/index.ts",
  probe: "src/probe/index.ts",
};

/** An import cannot wait for a compiler, so it refuses code that is older than its source. */
const staleCheck = `import { isCompiled } from "../src/common/sources.js";
if (!isCompiled()) throw new Error('The source of lost-reply has changed. Run "npm run prepare" in its folder.');`;

/** What package.json's exports lead to, around the bundles. */
const wrappers = {
  ...Object.fromEntries(
    ["notebook", "simulator", "probe"].map((name) => [
      `${name}.node.js`,
      `${staleCheck}\nexport * from "./${name}.js";\n`,
    ]),
  ),
  "playground.browser.js": 'import "./playground.css";\nexport * from "./playground.js";\n',
};

export async function compile(): Promise<void> {
  mkdirSync(compiledDir, { recursive: true });
  await withLocks([compiledDir], async () => {
    // A file that is saved meanwhile changes the fingerprint, and we go round again.
    while (!isCompiled()) {
      const before = fingerprint();
      const files = [...(await bundles()), ...Object.entries(wrappers), ...lockFileCopy()];
      rmSync(stampPath, { force: true });
      // Old chunks stay, because a running "watch" may still load them.
      for (const [name, text] of files) replaceFile(name, text);
      writeTypes();
      const cluster = basename(emptyClusterPath());
      if (!existsSync(emptyClusterPath())) replaceFile(cluster, await makeEmptyCluster());
      const stamp = {
        fingerprint: before,
        files: [cluster, "types", ...files.map(([name]) => name)],
      };
      if (fingerprint() === before) replaceFile(basename(stampPath), JSON.stringify(stamp));
    }
  });
}

async function bundles(): Promise<[name: string, text: string][]> {
  const hashes = sourceFiles().map((path) => [portablePath(packageDir, path), hashInput(path)]);
  const shared = { ...nodeBundle, outdir: compiledDir };
  const results = await Promise.all([
    build({
      ...shared,
      entryPoints,
      external: packageDependencies.filter((name) => !copiedPackages.includes(name)),
      // Vega would use this package if it were installed, and the page would depend on that.
      alias: { canvas: "data:text/javascript," },
      // Keeps lazy imports lazy, and gives all entry points one copy of each module.
      splitting: true,
      define: { compiledSources: JSON.stringify(hashes) },
    }),
    // It starts once for each chapter, and Node starts one CommonJS file sooner.
    build({
      ...shared,
      entryPoints: ["src/report/execute/child/runner.ts"],
      format: "cjs",
      outExtension: { ".js": ".cjs" },
    }),
    standaloneProbe(),
  ]);
  const files = results.flatMap(({ outputFiles }) => outputFiles);
  return [
    ...files.map(({ path, text }): [string, string] => [relative(compiledDir, path), text]),
    [
      "LICENSES.txt",
      licencesOf(results.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}))),
    ],
  ];
}

function licencesOf(bundled: string[]): string {
  const dirs = bundled.flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const paths = [...new Set(dirs)].flatMap((dir) =>
    readdirSync(resolve(packageDir, dir)).flatMap((name) =>
      /^licen[cs]e/i.test(name) ? join(dir, name) : [],
    ),
  );
  return paths
    .map((path) => `${basename(dirname(path))}\n\n${readFileSync(resolve(packageDir, path))}`)
    .join("\n\n");
}

/** npm leaves the lock file out of a package, and a page that carries its source needs it. */
function lockFileCopy(): [name: string, text: string][] {
  const path = join(packageDir, "package-lock.json");
  return existsSync(path) ? [["package-lock.json.copy", readFileSync(path, "utf8")]] : [];
}

function replaceFile(name: string, content: string | Uint8Array): void {
  swapIn(compiledDir, join(compiledDir, name), (scratch) => writeFileSync(scratch, content));
}

function writeTypes(): void {
  const tsc = join(dependencyDir("typescript"), "bin/tsc");
  const project = join(packageDir, "tsconfig.types.json");
  const { status, stdout } = spawnSync(process.execPath, [tsc, "--project", project]);
  if (status !== 0) throw new Error(String(stdout));
  // A style sheet has no types, so a user's type checker would refuse its import.
  for (const path of filesBelow(typesDir)) {
    writeFileSync(path, readFileSync(path, "utf8").replace(/^import ".*\.css";$/gm, ""));
  }
}
