// A copy of the package, as a user of a clone or of an installed package meets it.
import { spawn, spawnSync } from "node:child_process";
import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sha256 } from "../../common/sha256.ts";
import { packageDir } from "../../common/sources.js";
import { copyOfPackage } from "../testing/package-copy.ts";

const node = (cwd, ...args) => spawnSync(process.execPath, args, { cwd, encoding: "utf8" });

test("an edit to src/ is never ignored", () => {
  const copy = copyOfPackage();
  const importProbe = () =>
    node(copy, "-e", 'import("lost-reply/probe").then((it) => console.log(typeof it.probe))');
  expect(importProbe().stdout).toBe("function\n");

  const edited = "src/report/render/page/back-matter.ts";
  const source = readFileSync(join(copy, edited), "utf8").replace(">Manifest<", ">Edited<");
  writeFileSync(join(copy, edited), source);
  expect(importProbe().stderr).toContain("The source of lost-reply has changed");

  mkdirSync(join(copy, "chapters"));
  writeFileSync(join(copy, "chapters/1-a.md"), "Text.");
  expect(node(copy, "src/cli/bin.js", "build").status).toBe(0);
  const page = readFileSync(join(copy, "build/index.html"), "utf8");
  expect(page).toContain("<h1>Edited</h1>");
  expect(page).toContain(`"lost-reply/${edited}":"${sha256(source)}"`);
  expect(importProbe().stdout).toBe("function\n");

  // Code that was loaded before an edit does not publish under the new source's hash.
  writeFileSync(join(copy, edited), `${source}// Newer.\n`);
  expect(node(copy, "dist/main.js", "build").stderr).toContain("This input changed");
  appendFileSync(join(copy, edited), "const = ;");
  expect(node(copy, "src/cli/bin.js", "build")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("could not compile its source"),
  });
});

test("a build fails if its source is edited and compiled again while it starts", () => {
  const copy = copyOfPackage();
  mkdirSync(join(copy, "chapters"));
  writeFileSync(join(copy, "chapters/1-a.md"), "Text.");
  // The old main.js stands for a command that has loaded it, and was paused.
  writeFileSync(join(copy, "dist/paused.js"), readFileSync(join(copy, "dist/main.js")));
  appendFileSync(join(copy, "src/report/render/page/page.ts"), "// Newer.\n");
  expect(node(copy, "src/cli/bin.js", "--version").status).toBe(0);
  expect(node(copy, "dist/paused.js", "build").stderr).toContain("page.ts: This input changed");
});

test.each([
  ["a deleted program", (dist) => rmSync(join(dist, "main.js"))],
  ["a damaged stamp", (dist) => writeFileSync(join(dist, "sources.json"), "{")],
])("after %s, the command compiles again", (_, damage) => {
  const copy = copyOfPackage();
  damage(join(copy, "dist"));
  expect(node(copy, "src/cli/bin.js", "--version")).toMatchObject({ status: 0, stderr: "" });
});

test("another version of a package that dist/ has a copy of makes it stale", () => {
  const copy = copyOfPackage();
  const ask = 'console.log((await import("./src/common/sources.js")).isCompiled())';
  const isCompiled = () => node(copy, "--input-type=module", "-e", ask).stdout.trim();
  // One link for each package, so that one of them can be replaced.
  const inner = join(copy, "node_modules");
  renameSync(inner, `${inner}-all`);
  mkdirSync(inner);
  for (const name of readdirSync(`${inner}-all`))
    symlinkSync(`${inner}-all/${name}`, join(inner, name));
  expect(isCompiled()).toBe("true");
  unlinkSync(join(inner, "vega"));
  mkdirSync(join(inner, "vega"));
  writeFileSync(join(inner, "vega/package.json"), '{ "version": "9.0.0" }');
  expect(isCompiled()).toBe("false");
});

test("a tarball has no old chunk", () => {
  const copy = copyOfPackage();
  writeFileSync(join(copy, "dist/chunk-OLD.js"), "");
  const { stdout } = spawnSync("npm pack --dry-run --json", { cwd: copy, shell: true });
  const names = JSON.parse(stdout)[0].files.map(({ path }) => path);
  expect(names).toContain("dist/main.js");
  expect(names).not.toContain("dist/chunk-OLD.js");
});

test("watch asks for a restart after an edit to the notebook, which the generator has loaded too", async () => {
  const copy = copyOfPackage();
  mkdirSync(join(copy, "chapters"));
  writeFileSync(join(copy, "chapters/1-a.md"), "Text.");
  const child = spawn(process.execPath, ["src/cli/bin.js", "watch"], { cwd: copy });
  let printed = "";
  child.stderr.on("data", (text) => {
    printed += text;
  });
  const prints = (text) => expect.poll(() => printed, { timeout: 60_000 }).toContain(text);
  try {
    await prints("up to date");
    appendFileSync(join(copy, "src/notebook/values/format.ts"), "// Newer.\n");
    await prints("Start watch again");
  } finally {
    child.kill();
  }
});

test("the linter refuses an import against the layers, and folders that import each other", () => {
  const copy = copyOfPackage();
  const check = () => node(packageDir, "--import=tsx", ".ci/check-layers.ts", join(copy, "src"));
  expect(check()).toMatchObject({ status: 0, stderr: "" });
  appendFileSync(join(copy, "src/report/build.ts"), 'import "lost-reply/simulator";');
  appendFileSync(join(copy, "src/simulator/trace/trace.ts"), 'import "../model/rows-along.ts";');
  appendFileSync(join(copy, "src/report/read/names.ts"), 'import "../compile/stack.ts";');
  const { status, stderr } = check();
  expect(status).toBe(1);
  expect(stderr).toContain("report/build.ts imports simulator, which report may not use");
  expect(stderr).toContain("which simulator/trace may not use");
  expect(stderr).toMatch(/import each other:.*names\.ts imports report\/compile\/stack\.ts/s);
});
