import { describe, expect, test } from "vitest";
import { cell, notebook, project, textAt } from "../testing/project.ts";
import { listChapters } from "./list-chapters.ts";
import { readChapter } from "./read-chapter.ts";

describe("a chapter as different editors save it", () => {
  const plain = `# Café\n\n${cell("const text = `a\nb`;\nconsole.log(text);")}\nIt has \`{ts} text.length\`.\n`;

  test("gives the same bytes with a byte-order mark, CRLF, CR or no final newline", async () => {
    const { html } = await project(plain).build();
    const crlf = plain.replaceAll("\n", "\r\n");
    for (const saved of [`\ufeff${crlf}`, plain.replaceAll("\n", "\r"), plain.trimEnd()]) {
      expect((await project(saved).build()).html).toBe(html);
    }
  });

  test("gives the same text with front matter", async () => {
    const shown = async (source) => textAt((await project(source).build()).html, "id", "ch-a");
    const expected = await shown(plain);
    expect(await shown(`---\ntitle: Café\ndraft: true\n---\n${plain}`)).toBe(expected);
    expect(await shown(`\ufeff--- \r\n# a comment\r\ntags: [a]\r\n...\r\n${plain}`)).toBe(expected);
  });

  test("reads helpers, includes and data the same way", async () => {
    const files = (save) => ({
      "1-a.md": `${notebook('import n from "./n.json";\nimport { s } from "./h.ts";\nconsole.log(n, s, JSON.stringify(file("d.csv")));')}${cell("", "include=h.ts#s")}`,
      "h.ts": save("// #region s\nexport const s = `a\nb`;\n// #endregion\n"),
      "n.json": save("1\n"),
      "d.csv": save("a\n1\n"),
    });
    const windows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
    expect((await project(files(windows)).build()).html).toBe(
      (await project(files(String)).build()).html,
    );
  });

  test.each([
    ["Latin-1", Buffer.from(plain, "latin1")],
    ["UTF-16", Buffer.from(`\ufeff${plain}`, "utf16le")],
    ["UTF-16 without a mark", Buffer.from("# Plain\n", "utf16le")],
  ])("refuses %s", async (_, bytes) => {
    expect(await project({ "1-a.md": bytes }).failure()).toMatch(/^1-a\.md: .*not UTF-8/);
  });

  test("refuses an empty file, as a failed save leaves", async () => {
    expect(await project("\n").failure()).toContain("1-a.md: This chapter is empty.");
  });

  test("refuses a chapter over 5 MB", async () => {
    expect(await project("x".repeat(5 * 1024 * 1024 + 1)).failure()).toContain("limit of 5 MB");
  });

  test("keeps a rule, prose and a rule as Markdown", async () => {
    expect((await project("---\n\nJust prose.\n\n---\n").build()).html).toContain(
      "<p>Just prose.</p>",
    );
  });
});

describe("the chapters folder", () => {
  test("is read in numeric order, without editors' leftovers", async () => {
    const names = ["10-c.md", "2-b.MD", "00-front.md", ".#2-b.md", "._2-b.md", "2-b.md~"];
    const { chaptersDir } = project(Object.fromEntries(names.map((name) => [name, "x"])));
    const chapters = [];
    for (const file of listChapters(chaptersDir))
      chapters.push(await readChapter(file, chapters.at(-1)));
    expect(chapters.map(({ name, standing }) => [name, standing.number])).toEqual([
      ["00-front.md", undefined],
      ["2-b.MD", "1"],
      ["10-c.md", "2"],
    ]);
  });

  test("is named when it is empty, missing or a file", () => {
    const { chaptersDir, path } = project({ "notes.txt": "" });
    for (const dir of [chaptersDir, path("gone"), path("chapters/notes.txt")]) {
      expect(() => listChapters(dir)).toThrow(dir);
    }
  });
});

describe("what runs", () => {
  test("a fence in a list or a quotation, but none inside another fence or a comment", async () => {
    const source = [
      `\`\`\`\`md\n${cell('throw new Error("shown");')}\`\`\`\`\n`,
      `<!--\n${cell('throw new Error("commented out");')}-->\n`,
      '1. Item\n\n   ```TypeScript\n   console.log("in" + "side");\n   ```\n\n2. Next\n',
      '> ~~~ts\u00a0hide\n> console.log("quoted");\n> ~~~\n',
      cell("this is not code", "no-run"),
      "`` `{ts} missing` `` is literal.",
    ].join("\n");
    const { html, items } = await project(source).build();
    expect(Object.values(items).map(({ text }) => text)).toEqual(["inside", "quoted"]);
    expect(html).toMatch(/<li>\s*<p>Item<\/p>(?:(?!<\/li>).)*<samp>inside<\/samp>/s);
    expect(html).toContain(">not run<");
    expect(html).toContain("<code>`{ts} missing`</code>");
  });

  test.each([
    "<figure>\n<svg><text>*`{ts} no`*</text></svg>\n<figcaption>`{ts} 1 + 1`</figcaption>\n</figure>",
    "<details><summary>`<pre>` `{ts} 1 + 1`</summary><pre>*`{ts} no`*</pre></details>",
    "<textarea><!-- *`{ts} no`* --></textarea> We saw `{ts} 1 + 1`.",
  ])("a value beside a verbatim span, but none inside it: %j", async (source) => {
    const { html, items } = await project(source).build();
    expect(Object.values(items).map(({ text }) => text)).toEqual(["2"]);
    expect(html).toContain("*`{ts} no`*");
  });

  test("a value in an alert's title", async () => {
    const { html } = await project("> [!NOTE] We saw `{ts} 1 + 1` in *all*\n> Body.").build();
    expect(textAt(html, "class", "markdown-alert-title")).toBe("We saw 2 in all");
  });

  test("an alert that holds a quotation ends after it", async () => {
    const { html } = await project("> [!tip]\n> One.\n>\n> > Two.\n>\n> Three.\n\nFour.").build();
    expect(textAt(html, "role", "note").match(/[A-Z][a-z]+/g)).toEqual([
      "Tip",
      "One",
      "Two",
      "Three",
    ]);
  });

  test("no footnote in code, after a backslash or in a link's text", async () => {
    const source = "`[^a-z]` <code>[^b-z]</code> \\[^c-z] [^d](#top)";
    const { html } = await project(source).build();
    expect(textAt(html, "class", "chapter")).toContain("[^a-z] [^b-z] [^c-z] ^d");
  });

  test("inline values, at their point of the chapter", async () => {
    const source = `${cell("let n = 1;")}\n## N is \`{ts} n\`[^x]\n\n[^x]: Still \`{ts} n * 10\`.\n\n${cell("n++;")}
| a |\n|---|\n| \`{ts} n \\|\\| 0\` |\n
<details><summary>Is it *really* \`{ts} n\`?</summary>\n\nYes: \`{ts} BigInt(n)\`.\n\n</details>\n`;
    const { html, items } = await project(source).build();
    expect(Object.entries(items).map(([key, { text }]) => `${key} = ${text}`)).toEqual([
      "value: n = 1",
      "value: n * 10 = 10",
      "value: n || 0 = 2",
      "value: n (2) = 2",
      "value: BigInt(n) = 2",
    ]);
    expect(html).toContain("<summary>Is it <em>really</em> <span");
  });
});

test.each([
  ["```{ts}\n1\n```", '1:1: A "{ts}" fence would not run. Did you mean "ts"?'],
  ["text\n\n```tsx\n1\n```", '3:1: A "tsx" fence would not run.'],
  ["```ts,hide\n1\n```", '1:1: A "ts,hide" fence would not run.'],
  ["```typscript\n1\n```", '1:1: A "typscript" fence would not run.'],
  ["```js hide\n1\n```", '1:1: Only "ts" fences run'],
  ["```hide\n1\n```", '1:1: A fence starts with its language. Did you mean "ts hide"?'],
  ["```ts hidden\n1\n```", '1:1: Unknown fence option "hidden". Did you mean "hide"?'],
  ["```sql inclde=a.sql\n```", '1:1: Unknown fence option "inclde". Did you mean "include"?'],
  ["```ts throws\n1\n```", '1:1: "throws" needs a value'],
  ["```ts\n1\n", "1:1: This fence is never closed."],
  ["```math\nx\n\nProse.\n\n```ts\n2\n```", "1:1: This fence is never closed."],
  ["a <style>/* private */\n\nb {}</style>", "1:3: This <style> does not end in its block."],
  ["<div>\n<style>\n\nb {}\n</style>\n</div>", "2:1: This <style> does not end in its block."],
  ["a <style>b { color: url(https://example.com) }</style>", "1:3: url(https://example.com) would"],
  ["```ts\n1\n\nProse.\n\n```ts\n2\n```", "1:1: This fence is never closed."],
  ["Text.\n\n    ```ts\n    1\n    ```", "3:5: This fence is indented too far to run."],
  ["<details><summary>Q</summary>\n```ts\n1\n```\n</details>", "2:1: This fence would not run"],
  ["<div>\n<svg></svg>\n```ts\n1\n```\n</div>", "3:1: This fence would not run"],
  ["a\n\n> [!NOTE] b <script>1</script>\n> c", "3:13: A <script> would not run."],
  ["a[^nte]\n\n[^note]: b", '1:2: There is no footnote "nte". Did you mean "note"?'],
  ["a\n\n[^b]:\n    `{ts} 1`", '3:1: The footnote "b" is never used.'],
  ["a[^b]\n\n[^b]: c\n\n[^b]: d", '5:1: The footnote "b" is defined twice.'],
  ["a\n$$\nb\n\nc\n$$", "2:1: This formula is never closed."],
  ["$$ x", "1:1: This formula is never closed."],
  ["$$\nx\n$$ {#eq-a}", "1:1: Nothing may follow the $$"],
  ["![`{ts} 1`](a.png)", "1:3: This value would not be evaluated"],
  ["a `{js} 1`", '1:3: This would not be evaluated. Did you mean "{ts}"?'],
  ["```ts include=hepler.ts\n```", '1:1: There is no file "hepler.ts". Did you mean "helper.ts"?'],
  [
    "```ts include=helper.ts#sned\n```",
    '1:1: "helper.ts" has no "#region sned". Did you mean "send"?',
  ],
  ["---\ntitle: Lost: a report\n---\n", "2:8: The front matter is not valid YAML"],
])("refuses %j", async (source, message) => {
  const files = { "1-a.md": source, "helper.ts": "// #region send\n// #endregion\n" };
  expect(await project(files).failure()).toContain(`1-a.md:${message}`);
});
