import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { packageDir } from "../../common/sources.js";
import { notebook, project } from "../testing/project.ts";

const publishing = (body) => `---\npublish-source: true\n---\n# A\n\n${body}`;
const zipIn = (html) => /base64,([^"]*)" download="source.zip"/.exec(html)?.[1];
const namesIn = (html) => Object.keys(unzipSync(Buffer.from(zipIn(html), "base64")));

test("a page carries no source unless its front matter asks", async () => {
  const { html } = await project("<!-- A private note. -->\n\nText.").build();
  expect(zipIn(html)).toBeUndefined();
});

test("the archive holds the inputs that the manifest lists, and nothing else", async () => {
  const report = project({ "1-a.md": publishing(notebook('file("../n.txt");')), "notes.txt": "" });
  report.write("n.txt", "1");
  const { html, manifest } = await report.build();
  expect(namesIn(html)).toEqual(Object.keys(manifest.inputs));
  expect(namesIn(html).filter((name) => !name.startsWith("lost-reply/"))).toEqual([
    "chapters/1-a.md",
    "n.txt",
  ]);
});

test("line ends do not change the archive", async () => {
  const text = publishing("Text.\n");
  const pages = await Promise.all(
    [text, text.replaceAll("\n", "\r\n")].map((each) => project(each).build()),
  );
  expect(zipIn(pages[0].html)).toBe(zipIn(pages[1].html));
});

test("a hidden input is never published", async () => {
  const report = project({ "1-a.md": publishing(notebook('file(".env");')), ".env": "KEY=1" });
  expect(await report.failure()).toContain('.env: "publish-source" does not publish a hidden');
});

// .ci/run also does this with the real npm.
test("the page's steps verify it, and notice an edit to it", async () => {
  const report = project(publishing(notebook('claim("Two", 1 + 1, 2);')));
  const { html } = await report.build();
  report.write("bin/npm", `#!/bin/sh\nln -s "${packageDir}/node_modules" "$3/node_modules"\n`);
  chmodSync(report.path("bin/npm"), 0o755);
  report.write("edited.html", html.replace("<p>Two</p>", "<p>Three</p>"));
  const env = { ...process.env, PATH: `${report.path("bin")}:${process.env.PATH}` };
  const tryPage = (name) =>
    spawnSync(join(packageDir, ".ci/try-page"), [report.path(name)], { env, encoding: "utf8" });
  expect(tryPage("build/index.html")).toMatchObject({ status: 0 });
  expect(tryPage("edited.html")).toMatchObject({
    status: 1,
    output: expect.arrayContaining([expect.stringContaining("Three")]),
  });
});
