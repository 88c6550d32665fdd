import { cpSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageDir } from "../package-info.ts";
import { project } from "../testing/project.ts";
import { requireNoOwnReport } from "./bundled-fallback.ts";

function installed() {
  const folder = project();
  rmdirSync(folder.chaptersDir);
  for (const name of ["package.json", ".npmrc", "node_modules/a/README.md"]) folder.write(name, "");
  return folder;
}

test("a reader may verify the bundled report after installing it, and after building it", () => {
  const { dir, path, write } = installed();
  expect(() => requireNoOwnReport(dir)).not.toThrow();
  cpSync(join(packageDir, "build/manifest.json"), path("build/manifest.json"));
  write("runs/a/trace.json", "");
  expect(() => requireNoOwnReport(dir)).not.toThrow();
});

test.each([
  "build/manifest.json",
  "build/index.html",
  "notes/build/index.html",
  "docs/chapters/1-a.md",
  ".site/index.html",
  "index.html",
  "results.json",
  "1-a.md",
])("beside %s, the report must be named", (name) => {
  const { dir, write } = installed();
  write(name, '{ "inputs": {} }');
  expect(() => requireNoOwnReport(dir)).toThrow(`"${name.split("/")[0]}" may hold a report`);
});
