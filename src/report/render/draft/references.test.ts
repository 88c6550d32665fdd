import { expect, test } from "vitest";
import { attributesIn, notebook, project, textAt } from "../../testing/project.ts";

const png = Buffer.from([137, 0, 1]);

test("a raw heading is listed in the contents, and changes no other heading's id", async () => {
  const source = `# T\n\n<div>\n<h2 class="x">Same</h2>\n<!-- <h2>No</h2> -->\n</div>\n
<H2 id="raw">Raw &amp; \`{ts} 2\`</H2>\n\n## Same\n\n[a](#raw) [b](#same)`;
  const { html } = await project(source).build();
  const contents = textAt(html, "class", "sidebar");
  expect(contents).toContain("SameRaw & 2Same");
  expect(contents).not.toContain("No");
  expect(html).toMatch(/<div>\s*<h2 class="x" id="ch-a--same-1">/);
  expect(html).toContain('<a href="#raw">a</a> <a href="#ch-a--same">b</a>');
});

test("a heading may state its id, and @sec- names a chapter or quotes a heading", async () => {
  const { html } = await project({
    "1-a.md":
      "# One\n\n## Same\n\n@sec-two, @sec-old, @sec-same, @sec-new-words, [x](2-b.md#new-words)",
    "2-b.md": "# Two\n\n## A `b` {#sec-old}\n\n## Same\n\n## New words {#ch-gone--old-words}",
  }).build();
  const chapter = html.slice(html.indexOf('<p><a href="#ch-b--two"'));
  expect(textAt(html, "id", "ch-a")).toContain("Chapter 2, “A b”, “Same”, “New words”, x");
  expect(attributesIn(chapter, "href").slice(0, 5)).toEqual([
    "#ch-b--two",
    "#sec-old",
    "#ch-a--same",
    "#ch-gone--old-words",
    "#ch-gone--old-words",
  ]);
  expect(textAt(html, "id", "ch-gone--old-words")).toMatch(/^New words[^{]*$/);
});

test("the contents keep a reference in a heading, without its link", async () => {
  const source = `# T\n\n## On @tbl-a\n\n${notebook('table([], { label: "tbl-a" });')}`;
  expect((await project(source).build()).html).toContain('">On Table 1</a>');
});

test("an image with a label is numbered among the figures", async () => {
  const drawing = (label) => `figure("<svg/>", { label: "${label}" });`;
  const source = [
    notebook(drawing("fig-a")),
    "![We saw *`{ts} 3`* [storms](#top)](p.png){#fig-b}\n",
    `\`\`\`ts\n${drawing("fig-c")}\n\`\`\`\n`,
    "@fig-a, @fig-b, @fig-c",
  ].join("\n");
  const { html } = await project({ "1-a.md": source, "p.png": png }).build();
  expect(textAt(html, "id", "fig-b")).toMatch(/Figure 2\. We saw 3 storms/);
  expect(attributesIn(html, "alt")).toEqual(["We saw … storms"]);
  expect(textAt(html, "id", "ch-a")).toContain("Figure 1, Figure 2, Figure 3");
});

test("a link to a file beside the chapter is a download of its very bytes", async () => {
  const csv = Buffer.from("\ufeffn\r\n1\r\n");
  const report = project({ "1-a.md": "[rows](data/a%20b.csv)", "data/a b.csv": csv });
  const { html, manifest } = await report.build();
  expect(html).toContain(`;base64,${csv.toString("base64")}" download="a b.csv">`);
  expect(manifest.inputs).toHaveProperty(["chapters/data/a b.csv"]);
});

test.each([
  ["## A {#x}\n\n## B {#x}", '3:1: "x" is used twice.'],
  ["##\u00a0A", "1:1: This is not a heading, because a no-break space"],
  ["## A {#top}", '1:1: "top" is used twice.'],
  ["## A {#x .y}", '1:1: "x .y" is not a valid id. An id has only letters'],
  ['<h2 onclick="x()">A</h2>', '1:1: "onclick" would not run.'],
  ["## Costs\n\n@sec-cots", '3:1: No heading has the label "sec-cots". Did you mean "sec-costs"?'],
  ["@sec-same", '1:1: "sec-same" could be in 2-b.md and 3-c.md.'],
  ["# T\n\n## On @sec-t {#sec-x}\n\n@sec-x", "5:1: This heading has a reference of its own"],
  ["See ![a](p.png){#fig-a}", "1:16: This label would be shown as text."],
  ["![a](p.png){#fig-a width=50%}", "1:12: This label would be shown as text."],
  ["[x](.env)", '1:2: This link would publish the hidden file ".env".'],
  ["[x](data/../../outside.csv)", "1:2: The link to"],
  ["[x](open.db)", '1:2: The download would lack the rows in "open.db-wal".'],
])("refuses %j", async (source, message) => {
  const files = {
    "1-a.md": source,
    "2-b.md": "## Same",
    "3-c.md": "## Same",
    "p.png": png,
    ".env": "KEY=1",
    "../outside.csv": "1",
    "open.db": "1",
    "open.db-wal": "2",
  };
  expect(await project(files).failure()).toContain(`1-a.md:${message}`);
});

test("a link to results.json or manifest.json means the author's file, if there is one", async () => {
  const report = project({ "1-a.md": "[a](results.json) [b](manifest.json)", "results.json": "1" });
  const { html, manifest } = await report.build();
  expect(html).toContain(`;base64,${btoa("1")}" download="results.json">a<`);
  expect(html).toContain('href="manifest.json">b<');
  expect(manifest.inputs).not.toHaveProperty(["chapters/manifest.json"]);
});

test("a report that is built into its chapters folder does not embed its last results", async () => {
  const report = project("[a](results.json)");
  const build = async () => (await report.build({ outDir: report.chaptersDir })).html;
  expect(await build()).toBe(await build());
});

test("a reference to a heading shows its formula and its value", async () => {
  const { html } = await project({
    "1-a.md": "# A\n\nSee @sec-v.",
    "2-b.md": "# B\n\n## Variance $s^2$ of `{ts} 6 * 7` {#sec-v}",
  }).build();
  expect(html).toMatch(/class="reference">“Variance <math>.*?<\/math> of <span[^>]*>42<\/span>”</);
});

test("a fence of JavaScript is labelled as not run", async () => {
  const { html } = await project(
    "```js\nfail();\n```\n\n```JavaScript\n1\n```\n\n```sh\nls\n```",
  ).build();
  expect(html.match(/class="code-label">not run/g)).toHaveLength(2);
});
