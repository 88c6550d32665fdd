import { expect, test } from "vitest";
import { cell, project } from "../../testing/project.ts";

const live = (code) => cell(code, "live");

test("only a report with a live cell carries the editor and the compiler", async () => {
  const [plain, withLive] = await Promise.all(
    [cell, live].map((fence) => project(fence("console.log(1);")).build()),
  );
  expect(withLive.results).toEqual(plain.results);
  expect(withLive.manifest.renderer).toHaveProperty("sucrase");
  expect(withLive.html).toMatch(/disableESTransforms/);
  expect(withLive.html).toContain("pce-bg");
  expect(plain.html).not.toMatch(/disableESTransforms|pce-bg|live-bar/);
});

test("a live cell can use what its chapter imports, and later cells can use its variables", async () => {
  const { items } = await project({
    "1-a.md": [
      cell('import { twice } from "./twice.ts";\nimport { sep } from "node:path";\nvoid sep;'),
      live("const four = twice(2);\nconsole.log({ four }, [1n]);"),
      "`{ts} four + 1`",
    ].join("\n"),
    "twice.ts": "export const twice = (n: number) => 2 * n;",
  }).build();
  expect(Object.values(items).map(({ text }) => text)).toEqual(["{ four: 4 } [ 1n ]", "5"]);
});

test.each([
  [`${cell("const n = 1;")}\n${live("\nconsole.log(n);")}`, /1-a.md:7:1: .*n is not defined/],
  [live("console.log(process.platform);"), /1-a.md:2:1: .*process is not defined/],
  [live('import { sep } from "node:path";\nconsole.log(sep);'), /cannot load "node:path"/],
  [live('import { file } from "lost-reply/notebook";\nfile("1-a.md");'), /would fail in the page/],
  [live("console.log(typeof Buffer);"), /would give another result in the page/],
  [
    live(
      'import { run } from "lost-reply/simulator";\nawait run("mark-first", 1, { store: "sqlite" });',
    ),
    /1-a.md:3:1: .*the only store is "memory"/,
  ],
  [
    live('if (!("Buffer" in globalThis)) await new Promise(() => {});'),
    /would not finish in the page: It awaits a promise that never settles/,
  ],
  [live("console.table([1]);"), /has no console.table/],
  [
    live('import { figure } from "lost-reply/notebook";\nfigure("<svg><style></style></svg>");'),
    /cannot show a live cell's formulas, or a <style>/,
  ],
  [cell("1;", "live hide"), /A live cell runs and is shown/],
])("a live cell that could not run in the page is refused: %#", async (chapter, message) => {
  expect(await project(chapter).failure()).toMatch(message);
});
