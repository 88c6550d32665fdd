import { join } from "node:path";
import { expect, test } from "vitest";
import { sha256 } from "../../common/sha256.ts";
import { isOwnSource, sourceDir } from "../../common/sources.js";
import { projectNames } from "../base/machine-paths.ts";
import { notebook, project } from "../testing/project.ts";
import { inputName } from "./inputs.ts";

test.each([
  ["a clone", "/home/report", "/home/report/node_modules"],
  ["an installed copy", "/app/node_modules/report", "/app/node_modules"],
])("inputs have the same names in %s", (_, root, packages) => {
  const dir = `${root}/chapters`;
  const paths = [`${root}/chapters/a.md`, `${root}/data/b.csv`, `${packages}/@x/y/index.js`];
  expect(paths.map((path) => inputName(path, dir, projectNames(dir)))).toEqual([
    "chapters/a.md",
    "data/b.csv",
    "node_modules/@x/y/index.js",
  ]);
});

test("every source file of the package is an input, but no test, log or backup", () => {
  const names = [
    "a/boot.cjs",
    "font.woff2",
    "a.test.ts",
    "testing/a.ts",
    "a.ts~",
    "npm-debug.log",
    ".a.ts.swp",
  ];
  expect(names.filter((name) => isOwnSource(join(sourceDir, name)))).toEqual(names.slice(0, 2));
});

const write = 'import { writeFileSync as write } from "node:fs";\n';

test.each([
  ["a file that was read", "n.txt", 'console.log(file("n.txt")); write("n.txt", "2");'],
  ["a file that is put back", "n.txt", 'write("n.txt", "2"); file("n.txt"); write("n.txt", "1");'],
  ["an imported file", "h.ts", 'import "./h.ts"; write("h.ts", "2;");'],
  ["another chapter", "2-b.md", 'write("2-b.md", "New.");'],
])("a change to %s during the build fails it", async (_, name, code) => {
  const files = { "1-a.md": notebook(write + code), "2-b.md": "Old.", "n.txt": "1", "h.ts": "1;" };
  expect(await project(files).failure()).toContain(
    `${name}: This input changed while the build ran`,
  );
});

test("a chapter may write a file and then read it", async () => {
  const files = {
    "1-a.md": notebook(`${write}write("n.txt", "2"); claim("n", file("n.txt"), "2");`),
    "n.txt": "1",
  };
  expect((await project(files).build()).manifest.inputs["chapters/n.txt"]).toBe(sha256("2"));
});

test("every bundled file is an input, and a text file is read as file() reads it", async () => {
  const { manifest, items } = await project({
    "1-a.md": notebook('import "./h.js";'),
    "h.js": 'import text from "./n.txt"; import "./v.jsx"; console.log(JSON.stringify(text));',
    "n.txt": "\ufeffa\r\n",
    "v.jsx": "globalThis.v = 1;",
  }).build();
  expect(manifest.inputs["chapters/n.txt"]).toBe(sha256("a\n"));
  expect(manifest.inputs).toHaveProperty(["chapters/v.jsx"]);
  expect(Object.values(items)[0].text.trim()).toBe('"a\\n"');
});
