// A live cell must give the same results in the page as in the build. So the build also runs the
// page's version of it, and compares the two.
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../../../common/errors.ts";
import { sourceDir } from "../../../common/sources.js";
import type { Output } from "../../../notebook/outputs.ts";
import { fail, type Place } from "../../base/problem.ts";
import { isImport, parseSnippet } from "../../compile/chapter-module.ts";
import { ownEntryPoints } from "../../compile/esbuild.ts";
import type { Item } from "../../execute/run-chapter.ts";
import { placeIn, type Snippet } from "../../read/chapter.ts";
import type { Draft } from "../draft/draft.ts";
import { type LiveCell, lineInCell, linesOf, toJavaScript, workerScript } from "./program.ts";
import { tryScript } from "./trial.ts";

const inRuntime = ["lost-reply/notebook", "lost-reply/simulator"];
const rule =
  "A live cell can use its own variables and what its chapter imports, but nothing of Node, and so no file() or widget().";

/** Checks that a cell can run in the page, and gives what the page needs for that. */
export async function prepareLiveCell(
  snippet: Snippet,
  items: Item[],
  draft: Draft,
): Promise<LiveCell> {
  const { code, throws, at } = snippet;
  const imports = draft.chapter.snippets
    .filter((other) => other !== snippet && other.kind === "cell")
    .flatMap((other) =>
      parseSnippet(other, draft.chapter)
        .filter(isImport)
        .map(({ start, end }) => other.code.slice(start ?? 0, end ?? 0)),
    )
    .join("\n");
  const cell: LiveCell = { imports, modules: {}, throws };
  for (const [, name = ""] of toJavaScript(code, imports).matchAll(
    /\bvar _\w+ = require\('([^']+)'\)/g,
  )) {
    if (!inRuntime.includes(name)) cell.modules[name] ??= await bundleModule(name, at, draft);
  }
  const runtime = await addRuntime(draft);

  const script = workerScript(code, cell, runtime);
  const { outputs, error } = await tryScript(script, draft.shared.timeoutSeconds).catch((cause) =>
    fail(at, `This live cell would not finish in the page: ${messageOf(cause)}`),
  );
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
  const contents = `module.exports = require(${JSON.stringify(name)});`;
  const options = { globalName: "exported", external: inRuntime };
  const { script } = await draft.bundle(contents, options, (message) => ({
    at,
    message: `The page cannot load "${name}": ${message}.\n  ${rule}`,
  }));
  return script;
}

/** Adds the editor and the runtime to the page, and gives the runtime's script. */
async function addRuntime(draft: Draft): Promise<string> {
  const pathOf = (name: string): string =>
    JSON.stringify(join(sourceDir, "report/render/live", name));
  const start = `import { start } from ${pathOf("runtime.ts")}; start(require("lost-reply/simulator"));`;
  const { script: runtime } = await draft.bundle(start, {
    plugins: [ownEntryPoints],
    keepNames: true,
  });
  const define = { liveRuntime: JSON.stringify(runtime) };
  const assets = await draft.bundle(`import ${pathOf("browser/mount.ts")};`, { define });
  draft.assets.set("live cells", assets);
  return runtime;
}
