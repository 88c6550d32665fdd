import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import type { BuildOptions, BuildResult, Message, Plugin } from "esbuild";
import { nodeBundle } from "../../common/bundle-options.ts";
import { dependencyDir, entryPoints, packageName } from "../../common/package-info.ts";
import { packageDir } from "../../common/sources.js";
import { didYouMean } from "../../common/wording.ts";
import { didYouMeanFile } from "../../notebook/read-file.ts";
import { ChapterError, fail, type Place, type Problem } from "../base/problem.ts";

// esbuild and the type checker are Go programs. By default they spend a third of their time on freeing memory.
process.env.GOGC ??= "400";

// Loaded with `require`, because `import` would first scan its large source for exports.
const esbuild = createRequire(import.meta.url)("esbuild") as typeof import("esbuild");

/** Says what an error of the bundler means to the author. `at` is its place, if that is in a file. */
export type Explain = (message: string, at?: Place) => Problem;

export async function bundle(
  options: BuildOptions,
  explain: Explain,
): Promise<BuildResult<typeof nodeBundle>> {
  try {
    return await esbuild.build({ ...nodeBundle, ...options, write: false, metafile: true });
  } catch (error) {
    const { errors, message } = error as Error & { errors?: Message[] };
    if (errors) throw new ChapterError(errors.map((each) => problemOf(each, explain)));
    if (!/^The service (was stopped|is no longer running)/.test(message)) throw error;
    // esbuild works in a process of its own. After `stop`, the next call starts a new one.
    await esbuild.stop();
    fail({ path: dependencyDir("esbuild") }, "The bundler ended early. Try again.");
  }
}

function problemOf({ id, text, location }: Message, explain: Explain): Problem {
  if (!location || location.file === "<stdin>") return explain(text);
  const { file, line, column, lineText } = location;
  // esbuild counts columns in bytes.
  const before = Buffer.from(lineText).subarray(0, column).toString();
  const at = { path: resolve(packageDir, file), line, column: before.length + 1, text: lineText };
  if (/^unsupported-(dynamic-import|require-call)$/.test(id)) {
    return explain(
      "A computed name cannot be imported. Write it as a string, or read data with file().",
      at,
    );
  }
  const [, missing] = /^Could not resolve "(\..*)"$/.exec(text) ?? [];
  return explain(
    missing ? `${text}.${didYouMeanFile(resolve(dirname(at.path), missing))}` : text,
    at,
  );
}

/** Resolves "lost-reply/…" to the copy that is running, wherever the chapters are. */
export const ownEntryPoints: Plugin = {
  name: "own-entry-points",
  setup(build) {
    const files = entryPoints(build.initialOptions.platform);
    build.onResolve({ filter: new RegExp(`^${packageName}(/|$)`) }, ({ path }) => {
      const file = files.get(path);
      if (file) return { path: file };
      const hint = didYouMean(path, [...files.keys()]);
      return { errors: [{ text: `There is no module "${path}".${hint}` }] };
    });
  },
};
