import { readFileSync } from "node:fs";
import { join } from "node:path";
import { dependencyDir } from "../../../common/package-info.ts";

const families = [
  {
    name: "Source Serif 4",
    id: "source-serif-4",
    copyright: "2014-2021 Adobe Systems Incorporated",
  },
  { name: "Source Sans 3", id: "source-sans-3", copyright: "2023 Adobe" },
  { name: "Source Code Pro", id: "source-code-pro", copyright: "2023 Adobe" },
];

/** A browser takes the nearest of these for any other weight. */
const faces = [
  { weight: 400, style: "normal" },
  { weight: 400, style: "italic" },
  { weight: 600, style: "normal" },
];

const packageOf = (id: string): string => `@fontsource/${id}`;

export const fontPackages: string[] = families.map(({ id }) => packageOf(id));

/** CSS that holds the Latin subsets of the page's fonts, and their licence. */
export function fontStyles(): string {
  const licences = new Set<string>();
  const rules = families.flatMap(({ name, id, copyright }) => {
    const read = (file: string): Buffer => readFileSync(join(dependencyDir(packageOf(id)), file));
    licences.add(read("LICENSE").toString().trim());
    return [
      `/* ${name}: © ${copyright}, with Reserved Font Name "Source". Its licence is below. */`,
      ...faces.map(({ weight, style }) => {
        const data = read(`files/${id}-latin-${weight}-${style}.woff2`).toString("base64");
        return `@font-face{font-family:"${name}";font-weight:${weight};font-style:${style};src:url(data:font/woff2;base64,${data})}`;
      }),
    ];
  });
  return [...rules, ...Array.from(licences, (text) => `/* ${text} */`)].join("\n");
}
