import { expect, test } from "vitest";
import { attributesIn, cell, notebook, project, textAt } from "../testing/project.ts";

const list = (depth) =>
  Array.from({ length: depth }, (_, i) => `${"  ".repeat(i)}- item ${i + 1}\n`).join("");
const unrun = "This value would not be evaluated.";

test.each([
  [`${list(60)}\n${cell("throw 1;")}`, "50:99: This line would be left out."],
  [`${">".repeat(120)} deep`, "1:1: This line would be left out."],
  ["| a | b |\n|-|-|\n| $|x|$ | `{ts} 1` |", "3:1: This row has more cells than the 2"],
  ["> a | b\n> -|-\n> 1 | 2 | 3", "3:1: This row has more cells than the 2"],
  ["| a | b |\n|-|-|\n| `{ts} 1 | 2` |", `3:3: ${unrun}`],
  ["`{ts} 1` and `{ts} 2", `1:14: ${unrun}`],
  ["---\ntitle: We saw `{ts} 1`\n---\nText.", `2:15: ${unrun}`],
  ['[a](#top "`{ts} 1`")', `1:11: ${unrun}`],
  ['a <abbr title="`{ts} 1`">b</abbr>', `1:16: ${unrun}`],
  ["Text.\n\n    We saw `{ts} 1`.", `3:12: ${unrun}`],
  ["[Total]: <`{ts} 1`>", `1:11: ${unrun}`],
  ["a[^a][^b]\n\n[^a]: one\n\n    [^b]: two", '5:5: The footnote "b" is defined inside another'],
  ["a^[one^[two]]", "1:7: A ^[…] footnote cannot hold another."],
  ["Text <!-- private\n\nnote --> more.", "1:6: This comment would be published"],
  ["$$\nx <!-- private -->\n$$", "1:1: In this formula: This comment would be published"],
  [
    "[1]: https://a.example\n\n[x][1]\n\n[1]: https://b.example",
    "5:1: This link's name is defined above",
  ],
  ['It starts with <?xml version="1.0"?>.', "1:16: This would not be shown."],
  ["It starts with <!DOCTYPE html>.", "1:16: This would not be shown."],
])("refuses %j", async (source, message) => {
  expect(await project(source).failure()).toContain(`1-a.md:${message}`);
});

test("keeps all that only looks as if it were dropped", async () => {
  const source = [
    list(49),
    `> ${"- ".repeat(49)}deepest\n`,
    "Title\n=====\n\n1.\n2. b\n\n[ref]: https://example.com\n  'title'\n",
    "| a |\n|:-:|\n| x \\| y | <!-- note --> |\n",
    "\\`{ts} no\\`, `` `{ts} no` ``, `<!--` and `{ts}` beside `{ts} 1 +\n1`.[^n]\n\n[^n]:\n    Note.",
  ].join("\n");
  const text = textAt((await project(source).build()).html, "class", "chapter");
  for (const kept of ["item 49", "deepest", "x | y", "<!-- and {ts} beside 2.", "Note."]) {
    expect(text).toContain(kept);
  }
});

test("publishes no comment", async () => {
  const source = [
    "# Title <!-- secret -->\n\n<!-- secret\n\nsecret -->\n\na <!-- secret -->b ![c <!-- secret -->](d.svg)",
    "<details><summary>e<!-- secret --></summary></details>",
    '<style>/* secret */ .f::after { content: "/* kept */" }</style>',
    "$$\n% secret\nx\n$$",
    notebook('figure(file("d.svg"));'),
  ].join("\n\n");
  const svg = "<svg><!-- secret --><text><![CDATA[kept]]></text></svg>";
  const { html } = await project({ "1-a.md": source, "d.svg": svg }).build();
  expect(html).not.toContain("secret");
  expect(html).toContain('"/* kept */"');
  expect(textAt(html, "class", "drawing")).toBe("kept");
  expect(atob(attributesIn(html, "src")[0].split(",")[1])).toBe(svg.replace("<!-- secret -->", ""));
});

test("comments as link definitions, a repeated address and a pasted SVG file are fine", async () => {
  const { html } = await project(`[//]: # (one)
[//]: <> (two)
[a]: https://a.example
[a]: https://a.example

See [a].

<?xml version="1.0"?>
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"></svg>
`).build();
  expect(html).toContain('href="https://a.example"');
});
