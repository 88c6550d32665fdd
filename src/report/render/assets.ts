import { fileURLToPath } from "node:url";
import type { BuildOptions, BuildResult } from "esbuild";
import { baseOptions, esbuild } from "../compile/esbuild.ts";
import { fontStyles } from "./fonts.ts";

/** JavaScript and CSS that are safe to put between tags. */
export interface Assets {
  script: string;
  style: string;
}

export const browserOptions = {
  ...baseOptions,
  outdir: "unwritten",
  format: "iife",
  platform: "browser",
  target: ["es2022", "chrome111", "firefox115", "safari16.4"],
  minify: true,
  loader: { ".svg": "dataurl", ".png": "dataurl", ".jpg": "dataurl", ".woff2": "dataurl" },
} satisfies BuildOptions;

export function assetsOf({ outputFiles }: BuildResult<typeof baseOptions>): Assets {
  const text = (extension: string): string =>
    outputFiles.find(({ path }) => path.endsWith(extension))?.text.trim() ?? "";
  // esbuild escapes "</script" itself, but "<!--" too changes where a parser ends the element.
  return { script: text(".js").replaceAll("<!--", "\\x3c!--"), style: text(".css") };
}

/** The page's own script and style sheet. */
export async function pageAssets(): Promise<Assets> {
  const entryPoints = ["./browser/page.ts", "./styles/page.css"].map((name) =>
    fileURLToPath(new URL(name, import.meta.url)),
  );
  const { script, style } = assetsOf(await esbuild.build({ ...browserOptions, entryPoints }));
  return { script, style: `${fontStyles()}\n${style}` };
}
