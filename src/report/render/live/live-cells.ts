// A live cell must give the same results in the page as in the build. So the build also runs the
// page's version of it, and compares the two.
import { isDeepStrictEqual } from "node:util";
import { cached } from "../../../common/cached.ts";
import { messageOf } from "../../../common/errors.ts";
import { sourceDir } from "../../../common/sources.js";
import type { Output } from "../../../notebook/outputs.ts";
import { fail, type Place } from "../../base/problem.ts";
import { importsOf } from "../../compile/chapter-module.ts";
import { bundledFiles, isBuildFailure, ownEntryPoints } from "../../compile/esbuild.ts";
import type { Item } from "../../execute/run-chapter.ts";
import { placeIn, type Snippet } from "../../read/chapter.ts";
import { type Assets, bundleAssets } from "../draft/assets.ts";
import type { Draft } from "../draft/draft.ts";
import { type LiveCell, lineInCell, linesOf, toJavaScript, workerScript } from "./program.ts";
import { tryScript } from "./trial.ts";

const inRuntime = ["lost-reply/notebook", "lost-reply/simulator"];
const libraries = ["sucrase", "dompurify", "node-inspect-extracted"];
const rule =
  "A live cell can use its own variables and what its chapter imports, but nothing of Node, and so no file() or widget().";

/** One for each build. The chapters of a build share their budget, so that is the key. */
const runtimes = new WeakMap<object, ReturnType<typeof bundleRuntime>>();

/** Checks that a cell can run in the page, and gives what the page needs for that. */
export async function prepareLiveCell(
  snippet: Snippet,
  items: Item[],
  draft: Draft,
): Promise<LiveCell> {
  const { code, throws, at } = snippet;
  const imports = draft.chapter.snippets
    .filter((other) => other !== snippet && other.kind === "cell")
    .flatMap(({ code }) =>
      importsOf(code).map(({ start, end }) => code.slice(start ?? 0, end ?? 0)),
    )
    .join("\n");
  const cell: LiveCell = { imports, modules: {}, throws };
  for (const [, name = ""] of toJavaScript(code, imports).matchAll(
    /\bvar _\w+ = require\('([^']+)'\)/g,
  )) {
    if (!inRuntime.includes(name)) cell.modules[name] ??= await bundleModule(name, at, draft);
  }
  const { runtime, assets } = await cached(runtimes, draft.budget, bundleRuntime);
  draft.assets.set("live cells", assets);
  for (const name of libraries) draft.renderers.add(name);

  const { outputs, error } = await tryScript(
    workerScript(code, cell, runtime),
    draft.maxSeconds,
  ).catch((cause) => fail(at, `This live cell would not finish in the page: ${messageOf(cause)}`));
  if (error) {
    const start = snippet.lineStarts[(lineInCell(linesOf(error.stack), code, cell) ?? 0) - 1];
    const place = start ? placeIn(draft.chapter, start) : at;
    fail(place, `This live cell would fail in the page: ${error.message}\n  ${rule}`);
  }
  if (outputs.some(losesMeaning)) {
    fail(at, "The page cannot show a live cell's formulas, or a <style> or <use> in its drawing.");
  }
  const built = items.filter((item) => item.snippet === snippet);
  const index = [...built, undefined].findIndex(
    (item, index) => !isDeepStrictEqual(item?.output, outputs[index]),
  );
  if (index < 0) return cell;
  fail(
    built[index]?.at() ?? at,
    "This live cell would give another result in the page. Does it use a random value, the time, " +
      "or a variable that two imported files share?",
  );
}

/** The page has no typesetter, and takes from a drawing whatever could act outside it. */
function losesMeaning(output: Output): boolean {
  return "math" in output || (output.kind === "figure" && /<(style|use)\b/i.test(output.svg));
}

async function bundleModule(name: string, at: Place, draft: Draft): Promise<string> {
  try {
    const { script, metafile } = await bundleAssets({
      stdin: {
        contents: `module.exports = require(${JSON.stringify(name)});`,
        resolveDir: draft.chaptersDir,
      },
      globalName: "exported",
      external: inRuntime,
    });
    for (const path of bundledFiles(metafile)) draft.track(path);
    return script;
  } catch (error) {
    if (!isBuildFailure(error)) throw error;
    fail(at, `The page cannot load "${name}": ${error.errors[0]?.text}.\n  ${rule}`);
  }
}

async function bundleRuntime(): Promise<{ runtime: string; assets: Assets }> {
  const contents = `import { start } from "./report/render/live/runtime.ts";
    start(require("lost-reply/simulator"));`;
  const { script: runtime } = await bundleAssets({
    stdin: { contents, resolveDir: sourceDir },
    plugins: [ownEntryPoints],
    keepNames: true,
  });
  const { script, style } = await bundleAssets({
    entryPoints: ["src/report/render/live/browser/mount.ts"],
    define: { liveRuntime: JSON.stringify(runtime) },
  });
  return { runtime, assets: { script, style } };
}
