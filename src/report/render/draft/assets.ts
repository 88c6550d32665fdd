import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { BuildOptions } from "esbuild";
import { browserBundle } from "../../../common/bundle-options.ts";
import { dependencyDir } from "../../../common/package-info.ts";
import { packageDir, sourceDir } from "../../../common/sources.js";
import { bundle, type Explain } from "../../compile/esbuild.ts";

/** JavaScript and CSS that are safe to put between tags. */
export interface Assets {
  script: string;
  style: string;
}

export type Bundled = Assets & { files: string[] };

/** An error is ours, unless `explain` says otherwise. */
export async function bundleAssets(
  options: BuildOptions,
  explain: Explain = (message, at) => ({ message, at: at ?? { path: sourceDir } }),
): Promise<Bundled> {
  const { outputFiles, metafile } = await bundle({ ...options, ...browserBundle }, explain);
  const text = (extension: string): string =>
    outputFiles.find(({ path }) => path.endsWith(extension))?.text.trim() ?? "";
  // esbuild escapes "</script" itself, but "<!--" too changes where a parser ends the element.
  const script = text(".js").replaceAll("<!--", "\\x3c!--");
  const files = Object.keys(metafile.inputs)
    .filter((name) => !/^(<|[\w-]{2,}:|\(disabled\))/.test(name))
    .map((name) => resolve(packageDir, name.replace(/ with \{.*\}$/, "")));
  return { script, style: text(".css"), files };
}

/** The page's own script and style sheet. */
export async function pageAssets(): Promise<Assets> {
  const { script, style } = await bundleAssets({
    entryPoints: ["src/report/render/browser/page.ts", "src/report/render/styles/page.css"],
  });
  return { script, style: `${fontStyles()}\n${style}` };
}

const copyrights = {
  "Source Serif 4": "2014-2021 Adobe Systems Incorporated",
  "Source Sans 3": "2023 Adobe",
  "Source Code Pro": "2023 Adobe",
};

/** A browser takes the nearest of these for any other weight. */
const faces = ["400-normal", "400-italic", "600-normal"];

/** CSS that holds the Latin subsets of the page's fonts, and their licence. */
export function fontStyles(): string {
  const licences = new Set<string>();
  const rules = Object.entries(copyrights).flatMap(([name, copyright]) => {
    const id = name.toLowerCase().replaceAll(" ", "-");
    const read = (file: string): Buffer =>
      readFileSync(join(dependencyDir(`@fontsource/${id}`), file));
    licences.add(read("LICENSE").toString().trim());
    return [
      `/* ${name}: © ${copyright}, with Reserved Font Name "Source". Its licence is below. */`,
      ...faces.map((face) => {
        const [weight, style] = face.split("-");
        const data = read(`files/${id}-latin-${face}.woff2`).toString("base64");
        return `@font-face{font-family:"${name}";font-weight:${weight};font-style:${style};src:url(data:font/woff2;base64,${data})}`;
      }),
    ];
  });
  return [...rules, ...Array.from(licences, (text) => `/* ${text} */`)].join("\n");
}
