import { readFileSync } from "node:fs";
import { extname, join, posix } from "node:path";
import { browserBundle } from "../../../common/bundle-options.ts";
import { sourceDir } from "../../../common/sources.js";
import type { FigureOutput } from "../../../notebook/outputs.ts";
import { isRecord, type Json } from "../../../notebook/values/encode.ts";
import { ChapterError, type Place } from "../../base/problem.ts";
import {
  bundledFiles,
  isBuildFailure,
  ownEntryPoints,
  placeOfMessage,
} from "../../compile/esbuild.ts";
import { type Assets, bundleAssets } from "../draft/assets.ts";
import type { Draft } from "../draft/draft.ts";
import { tag } from "../draft/html.ts";
import { highlight } from "../threads/highlight.ts";

const mountPath = join(sourceDir, "report/render/browser/mount-widgets.ts");

/** The element that a widget fills. Its module is bundled once, however often it is placed. */
export async function placeWidget(
  { module, props }: NonNullable<FigureOutput["widget"]>,
  fallback: string,
  at: () => Place,
  draft: Draft,
): Promise<string> {
  const name = posix.normalize(module);
  if (!draft.assets.has(name)) draft.assets.set(name, await bundleWidget(module, name, at, draft));
  const { packProps } = await import("../browser/packed-props.ts");
  draft.renderers.add("fflate");
  const packed = packProps(await withColours(props, draft));
  return tag("div", { "data-widget": name, "data-props": packed }, fallback);
}

/** Turns each `{ $highlight: language, text }` into HTML, so that no widget needs a highlighter. */
async function withColours(value: Json, draft: Draft): Promise<Json> {
  if (Array.isArray(value)) return Promise.all(value.map((item) => withColours(item, draft)));
  if (!isRecord(value)) return value;
  if (typeof value.$highlight === "string" && typeof value.text === "string") {
    draft.renderers.add("shiki");
    return highlight(value.text, value.$highlight, draft.maxSeconds);
  }
  const entries = Object.entries(value).map(async ([key, inner]) => [
    key,
    await withColours(inner, draft),
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

async function bundleWidget(
  module: string,
  name: string,
  at: () => Place,
  draft: Draft,
): Promise<Assets> {
  // "slider.ts" means the file, as it does for file().
  const specifier = /^[^./].*\.[cm]?[jt]s$/.test(module) ? `./${module}` : module;
  const contents = `import mount from ${JSON.stringify(specifier)};
    import { mountWidgets } from ${JSON.stringify(mountPath)};
    mountWidgets(${JSON.stringify(name)}, mount);`;
  try {
    const { metafile, ...assets } = await bundleAssets({
      stdin: { contents, resolveDir: draft.chaptersDir },
      plugins: [ownEntryPoints],
    });
    for (const path of bundledFiles(metafile)) {
      draft.track(path);
      if (extname(path) in browserBundle.loader) draft.embedded.set(path, readFileSync(path));
    }
    return assets;
  } catch (error) {
    if (!isBuildFailure(error)) throw error;
    throw new ChapterError(
      error.errors.map(({ text, location }) => ({
        at: location && location.file !== "<stdin>" ? placeOfMessage(location) : at(),
        message: `In the widget "${module}": ${text}`,
      })),
    );
  }
}
