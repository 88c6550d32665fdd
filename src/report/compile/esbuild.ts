import { createRequire } from "node:module";
import { resolve } from "node:path";
import type { BuildFailure, Location, Metafile, Plugin } from "esbuild";
import {
  browserEntryPoints,
  dependencyDir,
  entryPoints,
  packageName,
} from "../../common/package-info.ts";
import { packageDir } from "../../common/sources.js";
import { didYouMean } from "../../common/wording.ts";
import { fail, type Place } from "../base/problem.ts";

// esbuild and the type checker are Go programs. By default they spend a third of their time on freeing memory.
process.env.GOGC ??= "400";

// Loaded with `require`, because `import` would first scan its large source for exports.
const library = createRequire(import.meta.url)("esbuild") as typeof import("esbuild");

export const esbuild: Pick<typeof library, "build" | "transform"> = {
  build: (options) => library.build(options).catch(explainDeath),
  transform: (code, options) => library.transform(code, options).catch(explainDeath),
};

/** esbuild works in a process of its own. After `stop`, the next call starts a new one. */
async function explainDeath(error: Error): Promise<never> {
  if (!/^The service (was stopped|is no longer running)/.test(error.message)) throw error;
  await library.stop();
  return fail({ path: dependencyDir("esbuild") }, "The bundler ended early. Try again.");
}

/** Resolves "lost-reply/…" to the copy that is running, wherever the chapters are. */
export const ownEntryPoints: Plugin = {
  name: "own-entry-points",
  setup(build) {
    const files = build.initialOptions.platform === "browser" ? browserEntryPoints : entryPoints;
    build.onResolve({ filter: new RegExp(`^${packageName}(/|$)`) }, ({ path }) => {
      const file = files.get(path);
      if (file) return { path: file };
      const hint = didYouMean(path, [...entryPoints.keys()]);
      return { errors: [{ text: `There is no module "${path}".${hint}` }] };
    });
  },
};

export function isBuildFailure(error: unknown): error is BuildFailure {
  return error instanceof Error && "errors" in error;
}

export function placeOfMessage({ file, line, column, lineText }: Location): Place {
  // esbuild counts columns in bytes.
  const before = Buffer.from(lineText).subarray(0, column).toString();
  return { path: resolve(packageDir, file), line, column: before.length + 1, text: lineText };
}

/** The real files that went into a bundle. */
export function bundledFiles({ inputs }: Metafile): string[] {
  return Object.keys(inputs)
    .filter((name) => !/^(<|[\w-]{2,}:|\(disabled\))/.test(name))
    .map((name) => resolve(packageDir, name.replace(/ with \{.*\}$/, "")));
}
