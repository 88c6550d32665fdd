import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import type { FigureOutput } from "../../notebook/outputs.ts";
import {
  bundledFiles,
  esbuild,
  isBuildFailure,
  ownEntryPoints,
  placeOfMessage,
} from "../compile/esbuild.ts";
import { ChapterError, type Place } from "../problem.ts";
import { type Assets, assetsOf, browserOptions } from "./assets.ts";
import type { Draft } from "./draft.ts";
import { tag } from "./html.ts";

const mountPath = fileURLToPath(new URL("./browser/mount-widgets.ts", import.meta.url));

/** The element that a widget fills. Its module is bundled once, however often it is placed. */
export async function placeWidget(
  { module, props }: NonNullable<FigureOutput["widget"]>,
  fallback: string,
  at: () => Place,
  draft: Draft,
): Promise<string> {
  const name = posix.normalize(module);
  if (!draft.assets.has(name)) draft.assets.set(name, await bundleWidget(module, name, at, draft));
  return tag("div", { "data-widget": name, "data-props": JSON.stringify(props) }, fallback);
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
    const bundle = await esbuild.build({
      ...browserOptions,
      stdin: { contents, resolveDir: draft.chaptersDir },
      plugins: [ownEntryPoints],
    });
    for (const path of bundledFiles(bundle.metafile)) draft.track(path);
    return assetsOf(bundle);
  } catch (error) {
    if (!isBuildFailure(error)) throw error;
    throw new ChapterError(
      ...error.errors.map(({ text, location }) => ({
        at: location && location.file !== "<stdin>" ? placeOfMessage(location) : at(),
        message: `In the widget "${module}": ${text}`,
      })),
    );
  }
}
