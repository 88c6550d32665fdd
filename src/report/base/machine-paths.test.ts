import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { cell, notebook, project } from "../testing/project.ts";
import { pathHider } from "./machine-paths.ts";

test("no kind of result shows where the chapters are", async () => {
  const report = project(
    `${notebook(`import { readFileSync } from "node:fs";
const here = import.meta.dirname;
console.log(import.meta.url, { [here]: process.cwd() + "/.." });
claim("Here", { [here]: 1 }, { [here]: 1 });
table([{ here }]);`)}${cell('readFileSync(here + "/gone.csv");', 'throws="ENOENT"')}\`{ts} here\``,
  );
  const { html, items } = await report.build();
  expect(html).not.toContain("report-test-");
  expect(items["thrown: ENOENT"].text).toContain("open 'chapters/gone.csv'");
  expect(items["value: here"].text).toBe("chapters");
});

test("a linked file is named by its link, and one elsewhere by its own name alone", async () => {
  const elsewhere = project({
    "../alice/lib/h.mjs":
      'import "../a/x.mjs";\nimport "../b/x.mjs";\nconsole.log(import.meta.filename);',
    "../alice/a/x.mjs": "// a",
    "../alice/b/x.mjs": "// b",
  });
  const report = project(cell('import "./lib/h.mjs";'));
  symlinkSync(elsewhere.path("alice/lib"), report.path("chapters/lib"));
  const { html, manifest } = await report.build();
  expect(html).not.toMatch(/alice|report-test-/);
  expect(html).toContain("<samp>chapters/lib/h.mjs");
  expect(Object.keys(manifest.inputs).filter((name) => !name.startsWith("lost-reply/"))).toEqual([
    "chapters/1-a.md",
    "chapters/lib/h.mjs",
    "outside/x.mjs",
    "outside/x.mjs (2)",
  ]);
});

test("text that only resembles a folder's path is kept", () => {
  const hide = pathHider([
    ["/srv/app", "."],
    ["/app", "."],
  ]);
  const kept = [
    "GET /app/orders",
    "/srv/apple",
    "/srv/app.old",
    "http://host/srv/app",
    "/x/srv/app",
  ];
  expect(hide(kept)).toEqual(kept);
  expect(hide("In /srv/app. See '/srv/app/a'")).toBe("In .. See './a'");
});

test("a path is hidden inside a URL too", () => {
  const hide = pathHider([["/srv/zoë's report", "."]]);
  const texts = ["/srv/zoë's report", "file:///srv/zo%C3%AB's%20report"].flatMap((text) => [
    `f=${encodeURI(text)}`,
    `f=${encodeURIComponent(text)}`,
    String(new URLSearchParams({ f: text })),
  ]);
  expect(hide(texts)).toEqual(texts.map(() => "f=."));
});
