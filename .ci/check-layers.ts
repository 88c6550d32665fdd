// Holds the two rules of docs/architecture.md on which code may import which. Tests are exempt.
import { readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { filesBelow } from "../src/report/base/paths.ts";

const simulatorLayers = [
  "language",
  "protocols",
  "trace",
  "model",
  "playground",
  "driver",
  "modules",
  "in-process",
  "multi-process",
  "experiments",
].map((name) => `simulator/${name}`);

/** The one file of an experiment that runs in the page too. */
const REPORT_014 = "simulator/experiments/report-014/protocols.ts";

/** For each part of src/, the other parts that it may import, besides common/. The first match counts. */
const mayImport: [part: string, others: string[]][] = [
  ["common", []],
  ["notebook", []],
  ["probe", []],
  ["report", ["notebook"]],
  [REPORT_014, simulatorLayers.slice(0, 2)],
  ...simulatorLayers.map((layer, index): [string, string[]] => [
    layer,
    // The first six layers run in the page too, and portable.ts exports them.
    [...simulatorLayers.slice(0, index), ...(index < 6 ? [] : ["simulator/portable.ts"])],
  ]),
  ["simulator/portable.ts", [...simulatorLayers.slice(0, 6), REPORT_014]],
  ["simulator", []],
];

const [root = "src"] = process.argv.slice(2);
const isIn = (part: string, path: string): boolean => `${path}/`.startsWith(`${part}/`);

function complain(message: string): void {
  console.error(`${message} See docs/architecture.md.`);
  process.exitCode = 1;
}

function importsOf(file: string): string[] {
  const code = readFileSync(join(root, file), "utf8");
  return Array.from(
    code.matchAll(/(?:from |import\(?) ?"(\.[^"]*|lost-reply\/\w+)"/g),
    ([, name = ""]) =>
      name.startsWith(".") ? join(dirname(file), name) : name.replace("lost-reply/", ""),
  );
}

const files = filesBelow(resolve(root))
  .map((path) => relative(root, path))
  .filter((file) => /\.[jt]s$/.test(file) && !/\.test\.ts$|(^|\/)testing\//.test(file));
/** For each folder, the generator's folders that it imports, each with one of the imports. */
const uses = new Map<string, Map<string, string>>();
for (const file of files) {
  const [part, others = []] = mayImport.find(([each]) => isIn(each, file)) ?? [];
  for (const target of importsOf(file)) {
    const text = `${file} imports ${target}`;
    if (part && ![part, "common", ...others].some((each) => isIn(each, target))) {
      complain(`${text}, which ${part} may not use.`);
    }
    const [from, to] = [dirname(file), dirname(target)];
    const isGenerator = ["report", "notebook"].some((each) => isIn(each, to));
    if (isGenerator && from !== to) uses.set(from, (uses.get(from) ?? new Map()).set(to, text));
  }
}

const visited = new Set<string>();
function findCircles(folder: string, route: string[], imports: string[]): void {
  if (route.includes(folder)) {
    complain(
      `These folders import each other:\n  ${imports.slice(route.indexOf(folder)).join("\n  ")}\n`,
    );
  }
  if (visited.has(folder)) return;
  visited.add(folder);
  for (const [next, text] of uses.get(folder) ?? []) {
    findCircles(next, [...route, folder], [...imports, text]);
  }
}
for (const folder of uses.keys()) findCircles(folder, [], []);
