import { join, posix } from "node:path";
import { sourceDir } from "../../../common/sources.js";
import type { FigureOutput } from "../../../notebook/outputs.ts";
import { isRecord, type Json } from "../../../notebook/values/encode.ts";
import { blame, type Place } from "../../base/problem.ts";
import { ownEntryPoints } from "../../compile/esbuild.ts";
import type { Draft } from "../draft/draft.ts";
import { tag } from "../draft/html.ts";
import { highlight } from "./highlight.ts";

const mountPath = join(sourceDir, "report/render/browser/mount-widgets.ts");

/** The element that a widget fills. */
export async function placeWidget(
  { module, props }: NonNullable<FigureOutput["widget"]>,
  fallback: string,
  at: () => Place,
  draft: Draft,
): Promise<string> {
  const name = posix.normalize(module);
  // "slider.ts" means the file, as it does for file().
  const specifier = /^[^./].*\.[cm]?[jt]s$/.test(module) ? `./${module}` : module;
  const contents = `import mount from ${JSON.stringify(specifier)};
    import { mountWidgets } from ${JSON.stringify(mountPath)};
    mountWidgets(${JSON.stringify(name)}, mount);`;
  const assets = await draft.bundle(contents, { plugins: [ownEntryPoints] }, (message, place) => ({
    at: place ?? at(),
    message: `In the widget "${module}": ${message}`,
  }));
  draft.assets.set(name, assets);
  const { packProps } = await import("../browser/packed-props.ts");
  const packed = packProps(blame(at, () => withColours(props)));
  return tag("div", { "data-widget": name, "data-props": packed }, fallback);
}

/** Turns each `{ $highlight: language, text }` into HTML, so that no widget needs a highlighter. */
function withColours(value: Json): Json {
  if (Array.isArray(value)) return value.map(withColours);
  if (!isRecord(value)) return value;
  const { $highlight: language, text } = value;
  if (typeof language === "string" && typeof text === "string") return highlight(text, language);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withColours(inner)]));
}
