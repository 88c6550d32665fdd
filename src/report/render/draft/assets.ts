import type { BuildOptions, Metafile } from "esbuild";
import { browserBundle } from "../../../common/bundle-options.ts";
import { esbuild } from "../../compile/esbuild.ts";
import { fontStyles } from "./fonts.ts";

/** JavaScript and CSS that are safe to put between tags. */
export interface Assets {
  script: string;
  style: string;
}

export async function bundleAssets(
  options: BuildOptions,
): Promise<Assets & { metafile: Metafile }> {
  const { outputFiles, metafile } = await esbuild.build({ ...options, ...browserBundle });
  const text = (extension: string): string =>
    outputFiles.find(({ path }) => path.endsWith(extension))?.text.trim() ?? "";
  // esbuild escapes "</script" itself, but "<!--" too changes where a parser ends the element.
  return { script: text(".js").replaceAll("<!--", "\\x3c!--"), style: text(".css"), metafile };
}

/** The page's own script and style sheet. */
export async function pageAssets(): Promise<Assets> {
  const { script, style } = await bundleAssets({
    entryPoints: ["src/report/render/browser/page.ts", "src/report/render/styles/page.css"],
  });
  return { script, style: `${fontStyles()}\n${style}` };
}
