import { rootCertificates } from "node:tls";
import { expect, onTestFinished, test, vi } from "vitest";
import { cell, notebook, project } from "../testing/project.ts";

const texts = ({ items }) => Object.values(items).map(({ text }) => text);

test("import.meta means the original file, in cells and in helpers", async () => {
  const report = project({
    "1-a.md": cell(`import { here } from "./lib/h.js";
const short = (text: string) => text.replace(/.*report-test-\\w+/, "");
console.log([import.meta.url, import.meta.dirname, process.cwd(), ...here].map(short).join(), "import.meta.url");`),
    "lib/h.ts": 'export const here = [import.meta.filename, import.meta.resolve("./x.ts")];',
  });
  expect(texts(await report.build())).toEqual([
    "/chapters/1-a.md,/chapters,/chapters,/chapters/lib/h.ts,/chapters/lib/x.ts import.meta.url",
  ]);
});

test("the manifest lists the packages that are imported, and lazy ones stay unloaded", async () => {
  const installed = (name, code) => ({
    [`../node_modules/${name}/package.json`]: JSON.stringify({
      name,
      version: "1.2.3",
      type: "module",
    }),
    [`../node_modules/${name}/index.js`]: code,
    [`../node_modules/${name}/index.d.ts`]: "export const x: number;",
  });
  const { manifest } = await project({
    "1-a.md": cell(`import Database from "better-sqlite3";
new Database(":memory:").close();
await import("wanted");
if (process.argv.length > 99) await Promise.all([import("./lazy.ts"), import("unwanted")]);
const host = (globalThis as any)[Symbol.for("lost-reply.host")];
for (const version of ["2", "1", "2"]) host.recordVersion("Engine", version);`),
    "lazy.ts": 'export { x } from "unwanted";',
    ...installed("wanted", "export const x = 1;"),
    ...installed("unwanted", 'throw new Error("loaded"); export const x = 1;'),
  }).build();
  expect(manifest.packages).toMatchObject({
    wanted: "1.2.3",
    unwanted: "1.2.3",
    "better-sqlite3": expect.any(String),
  });
  expect(manifest.runtime).toMatchObject({ Engine: "1, 2", SQLite: expect.stringMatching(/^3\./) });
  expect(Object.keys(manifest.inputs)).toEqual(
    expect.arrayContaining([
      "chapters/1-a.md",
      "chapters/lazy.ts",
      "lost-reply/src/notebook/claim.ts",
    ]),
  );
  expect(Object.keys(manifest.inputs).join()).not.toMatch(/\.test\.ts|testing\//);
});

test("a package without types can be imported, and one with types is held to them", async () => {
  const report = project({
    "1-a.md": cell('import twice from "plain";\nconsole.log(twice(2));'),
    "../node_modules/plain/package.json": '{ "name": "plain", "version": "1.0.0" }',
    "../node_modules/plain/index.js": "module.exports = (n) => n * 2;",
  });
  expect(texts(await report.build())).toEqual(["4"]);
  report.write("node_modules/plain/index.d.ts", "export default function (text: string): string;");
  expect(await report.failure()).toContain("Type error");
});

test("printed output keeps its order, and loses colours and stack frames", async () => {
  const code = `console.log("\\x1b[31mred\\x1b[0m");\nconsole.error(new Error("shown"));\nlisting("SELECT 1", { language: "sql" });\nprocess.stdout.write("last");`;
  expect(texts(await project(notebook(code)).build())).toEqual([
    "red\nError: shown",
    "SELECT 1",
    "last",
  ]);
});

test("a cell that must throw may import, and shows its error", async () => {
  const source = cell(
    'import {\n  basename,\n} from "node:path";\nthrow new TypeError(basename("/a/b"));',
    'throws="b"',
  );
  expect(texts(await project(`${source}\n\`{ts} basename("/c")\``).build())).toEqual([
    "TypeError: b",
    "c",
  ]);
});

test.each([
  ["passes", "", "build"],
  ["throws", 'throw new Error("no");', "failure"],
  ["times out", "await new Promise((done) => setTimeout(done, 1e6));", "failure"],
])("cleanups run when a chapter %s", async (_, ending, outcome) => {
  const report = project(
    cell(`import { writeFile } from "node:fs/promises";
(globalThis as any)[Symbol.for("lost-reply.host")].onFinish(() => writeFile("../cleaned", "yes"));\n${ending}`),
  );
  await report[outcome]({ timeoutSeconds: 3 });
  expect(report.read("cleaned")).toBe("yes");
});

test("a new cell shifts no key of the results", async () => {
  const old = notebook('console.log("a");\ntable([{ a: 1 }]);\nclaim("c", 1, 1);');
  const report = project(old);
  await report.build();
  report.write("chapters/1-a.md", cell('console.log("new");') + old);
  expect((await report.build()).changes).toEqual([
    {
      chapter: "1-a.md",
      item: 'output: console.log("new");',
      published: undefined,
      rerun: '"new"',
    },
  ]);
});

test("a CommonJS helper knows its own place", async () => {
  const report = project({
    "1-a.md": cell('import place from "./lib/h.cjs";\nconsole.log(place);'),
    "lib/h.cjs":
      '#!/usr/bin/env node\nmodule.exports = [__dirname, __filename].map((path) => require("path").basename(path)).join();',
  });
  expect(texts(await report.build())).toEqual(["lib,h.cjs"]);
});

test("printed lines that only resemble stack frames are kept", async () => {
  const text = "Plan:\n    at 10:30:00\n    at depot (11:45:00)\n    at bay (index 2)";
  const code = `console.log(${JSON.stringify(text)});
await Promise.all([0].map(async () => { await 0; [0].forEach(() => console.log(new Error("x"))); }));`;
  expect(texts(await project(cell(code)).build())).toEqual([`${text}\nError: x`]);
});

test("work that a clean-up ends, or that ends by itself, is no failure", async () => {
  const code = `import { spawn } from "node:child_process";
import { createServer } from "node:http";
const child = spawn("sleep", ["60"]);
(globalThis as any)[Symbol.for("lost-reply.host")].onFinish(() => child.kill());
const server = createServer((_, response) => response.end("served"));
await new Promise<void>((done) => server.listen(0, "127.0.0.1", done));
console.log(await (await fetch("http://127.0.0.1:" + (server.address() as any).port)).text());
server.close();`;
  expect(texts(await project(cell(code)).build())).toEqual(["served"]);
});

test("a chapter can start a worker thread with its own flags", async () => {
  const report = project(
    cell(`import { once } from "node:events";
import { Worker } from "node:worker_threads";
console.log(await once(new Worker("", { eval: true, execArgv: process.execArgv }), "exit"));`),
  );
  expect(Object.values((await report.build()).items)).toEqual([{ kind: "output", text: "[ 0 ]" }]);
});

test("a chapter gets the user's certificates", async () => {
  const report = project(
    cell("console.log(process.env.NODE_EXTRA_CA_CERTS?.endsWith('own.pem'));"),
  );
  report.write("own.pem", rootCertificates[0]);
  vi.stubEnv("NODE_EXTRA_CA_CERTS", report.path("own.pem"));
  onTestFinished(() => vi.unstubAllEnvs());
  expect(Object.values((await report.build()).items)).toEqual([{ kind: "output", text: "true" }]);
});

test("a value in a ^[…] footnote is taken where the footnote is written", async () => {
  const note = "^[It\nis `{ts} n++`.]";
  const source = `${cell("let n = 1;")}\nA${note} \`{ts} n++\` B${note}\n\n[^x]: C${note}\n\n${cell("n = 10;")}\nD[^x] E${note}`;
  const { html } = await project(source).build();
  const inNotes = html.matchAll(/It\nis <span[^>]*>(\d+)/g);
  expect(Array.from(inNotes, ([, n]) => Number(n))).toEqual([1, 3, 4, 10]);
});
