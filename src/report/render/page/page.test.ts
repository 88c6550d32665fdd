import fc from "fast-check";
import { expect, test } from "vitest";
import { attributesIn, notebook, project, textAt } from "../../testing/project.ts";

const svg =
  '<svg viewBox="0 0 9 9"><clipPath id="c"/><g clip-path="url(#c)"><use href="#c"/></g></svg>';

test("any text survives as text, in the page and in its JSON", async () => {
  const hazards = [
    "</script>",
    "<!--<script>",
    "<b>",
    "|",
    "\n",
    "\r",
    '"',
    "&amp;",
    "$&",
    "*a*",
    "@fig-x",
    "\u2028",
  ];
  const pieces = fc.oneof(
    fc.constantFrom(...hazards),
    fc.string({ unit: "grapheme", maxLength: 3 }),
  );
  const texts = fc
    .sample(fc.array(pieces, { maxLength: 6 }), { seed: 3, numRuns: 60 })
    .map((parts, i) => `${i}${parts.join("")}.`);
  const code = `const texts: string[] = JSON.parse(file("texts.json"));
for (const text of texts) {
  claim(text, text, text);
  table([{ [text]: { text, title: text } }], { caption: text, fold: text });
  figure(${JSON.stringify(svg)}, { caption: text, steps: [text], links: [{ text, href: "#top" }] });
  listing(text, { language: "sql", caption: text });
}`;
  const name = '1-<b>&"|\n.md';
  const values = texts.map((_, i) => `\`{ts} texts[${i}]\``).join("\n\n");
  const report = project({
    [name]: `${notebook(code)}\n${values}`,
    "texts.json": JSON.stringify(texts),
  });
  const { html, results } = await report.build();
  const shown = textAt(html, "data-chapter", name) + textAt(html, "class", "chapter");
  for (const text of texts) expect(shown.split(text).length - 1).toBeGreaterThanOrEqual(11);
  expect(JSON.parse(textAt(html, "id", "lost-reply-results"))).toEqual(results);
  expect(html).not.toContain("<b>");
  expect(await report.verify()).toMatchObject({ differences: [], outcome: "verified" });
});

test("dollars are math only where they hug a formula", async () => {
  const prose = "It costs $5 to $9, $5-$9, $HOME/$USER, \\$x\\$ or $`{ts} 1` to $`{ts} 2`.";
  const { html } = await project(`${prose}\n\nOr 5$-9$.\n\n$a_1$ and\n\n$$\nx^2\n$$\n`).build();
  expect(textAt(html, "class", "chapter")).toContain(
    "It costs $5 to $9, $5-$9, $HOME/$USER, $x$ or $1 to $2.",
  );
  expect(html.match(/<math\b/g)).toHaveLength(2);
});

test.each([
  ["Revenue ($) rose and cost ($) fell, in [$] or [$].", 0],
  [`The "$" sign and the "$" prompt, '$' and '$', **$** and **$**.`, 0],
  ["Let $$ x^2 $$ be.", 1],
  ["$$x$$ starts ($f'$, $(a)$, $[0, 1)$ and $.5$).", 5],
])("%j has %i formulas", async (prose, formulas) => {
  const { html } = await project(prose).build();
  expect(html.match(/<math\b/g) ?? []).toHaveLength(formulas);
});

test("a reference may follow a slash or a script without spaces, but not a URL", async () => {
  const prose = "@tbl-a/@tbl-a 见@tbl-a https://example.com/@tbl-b";
  const { html } = await project(`${notebook('table([], { label: "tbl-a" });')}\n${prose}`).build();
  expect(textAt(html, "class", "chapter")).toContain(
    "Table 1/Table 1 见Table 1 https://example.com/@tbl-b",
  );
});

test("end tags that HTML implies may be left out", async () => {
  const source = "<ul><li>a<br><li><p>b</ul>";
  expect((await project(source).build()).html).toContain(source);
});

test("a figure's style sheet is confined to it", async () => {
  const css = "text{fill:red}@keyframes k{to{opacity:0}}#t{fill:blue}";
  const drawing = `<svg><style>${css}</style><text id="t">a</text></svg>`;
  const { html } = await project(notebook(`figure('${drawing}');`)).build();
  expect(textAt(html, "data-scope", "ch-a.0.")).toBe(
    '@keyframes k{to{opacity:0}}[data-scope="ch-a.0."]{text{fill:red}#ch-a\\.0\\.t{fill:blue}}a',
  );
});

test("ids are unique, and links and references lead to the right ones", async () => {
  const chapter = (label) =>
    `# Title\n\n## Results\n\n[own](#results)[^n]\n\n[^n]: Note.\n\n${notebook(`figure('${svg}', { label: "${label}" });`)}\n`;
  const { html } = await project({
    "1-a.md": `${chapter("fig-a")}[b](2-b%20c.md) [there](<./2-b c.md#results>) [state](#fig-b:x,1) @fig-b. me@fig-b.org`,
    "2-b c.md": chapter("fig-b"),
  }).build();
  const ids = attributesIn(html, "id");
  expect(new Set(ids).size).toBe(ids.length);
  const targets = attributesIn(html, "href").filter((href) => href.startsWith("#"));
  expect(ids).toEqual(expect.arrayContaining(targets.map((href) => href.slice(1).split(":")[0])));
  for (const link of [
    '<a href="#ch-a--results">own</a>',
    '<a href="#ch-b-c--results">own</a>',
    '<a href="#ch-b-c--results">Results</a>',
    '<a href="#ch-b-c">b</a>',
    '<a href="#ch-b-c--results">there</a>',
    '<a href="#fig-b:x,1">state</a>',
    ">Figure 2</a>. me@fig-b.org",
  ]) {
    expect(html).toContain(link);
  }
});

test("local images are inlined and tracked", async () => {
  const { html, manifest } = await project({
    "1-a.md": '![a "b"](img/é%20x.png)\n\n<img alt="" src="img/é x.png">\n',
    "img/é x.png": Buffer.from([137, 0, 1]),
  }).build();
  expect(attributesIn(html, "src")).toEqual(Array(2).fill("data:image/png;base64,iQAB"));
  expect(manifest.inputs).toHaveProperty(["chapters/img/é x.png"]);
});

test("the list of claims links to each claim", async () => {
  const { html } = await project(notebook('claim("Same", 1, 1);\nclaim("Same", 2, 2);')).build();
  const links = attributesIn(html.slice(html.indexOf("<ul data-chapter")), "href");
  const texts = links.map((href) => textAt(html, "id", href.slice(1)));
  expect(texts).toEqual(["Sameobserved value1", "Sameobserved value2"]);
});

const labelled = notebook('table([], { label: "tbl-effects" });');

test.each([
  ["a\n![x](gone.png)", '2:1: There is no file "gone.png".'],
  [
    "![x](https://example.com/a.png)",
    "1:1: The remote image https://example.com/a.png would be fetched",
  ],
  ['<div>\n <img src="//example.com/a.png">\n</div>', "2:2: The remote image"],
  [
    '<script src="https://example.com/a.js"></script>',
    "1:1: The script https://example.com/a.js would be fetched",
  ],
  ["<script>1</script>", "1:1: A <script> would not run."],
  ['<link rel="stylesheet" href="a.css">', "1:1: <link> a.css would be fetched"],
  [
    "<style>p { background: url(https://example.com/a) }</style>",
    "1:1: url(https://example.com/a) would be fetched",
  ],
  ["a\n\n<details>\n\nb", "3:1: This <details> is never closed."],
  [
    "a Promise<void> b",
    "1:10: <void> is not an HTML element that a chapter can use. To show it as text, put it in backticks.",
  ],
  ["<plaintext>a</plaintext>", "1:1: <plaintext> is not an HTML element"],
  ["Use <b> for bold.", "1:5: This <b> is never closed."],
  ["<h2>a\n\nb", "1:1: This <h2> is never closed."],
  ["run <option> now", "1:5: This <option> is never closed."],
  ["<div/>", "1:1: This <div> is never closed."],
  ["[x](data.csv)", "nor an https: address. A download must be a file"],
  [`${labelled}\n@tbl_effects`, 'Did you mean "tbl-effects"?'],
  ["a\n\n</section>", "3:1: This </section> closes nothing."],
  ["a\n\n<!-- b", "3:1: A comment here is never closed."],
  ["a $\\frak{$ b", "1:3: In this formula"],
  [
    "## Results\n\n[x](#resluts)",
    '3:2: The link to "#resluts" leads nowhere. Did you mean "results"?',
  ],
  ["[x](1-b.md)", 'is neither a chapter nor an https: address. Did you mean "1-a.md"?'],
  [
    `${labelled}\nSee @tbl-efects.`,
    '6:5: No table or figure has the label "tbl-efects". Did you mean "tbl-effects"?',
  ],
  [`${labelled}\n@table-effects`, 'Did you mean "tbl-effects"?'],
  [
    notebook('table([], { label: "tbl-a" });\ntable([], { label: "tbl-a" });'),
    '4:1: "tbl-a" is used twice. It is first used on line 3.',
  ],
  [notebook('table([{ a: { text: "x", href: "javascript:alert(1)" } }]);'), "3:1: The link to"],
  [notebook('figure("<svg><g/>");'), "3:1: This <svg> is never closed."],
  [
    notebook('widget("./gone.ts", { fallback: "<svg/>" });'),
    '3:1: In the widget "./gone.ts": Could not resolve',
  ],
])("refuses %j", async (source, message) => {
  expect(await project(source).failure()).toContain(message);
});

test("refuses a label that another chapter has", async () => {
  expect(await project({ "1-a.md": labelled, "2-b.md": labelled }).failure()).toMatch(
    /^2-b\.md:3:1: "tbl-effects" is used twice\. It is first used in 1-a\.md\./,
  );
});
