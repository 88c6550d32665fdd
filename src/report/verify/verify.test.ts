import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { cell, fakeCase, notebook, project } from "../testing/project.ts";

// Published by the first release. Never rebuild it: every later release must still read it.
const formatOne = fileURLToPath(new URL("./testing/format-1", import.meta.url));

function sample() {
  const report = project();
  cpSync(`${formatOne}/chapters`, report.chaptersDir, { recursive: true });
  return report;
}

let published;
/** Verifies the sample's own page after some edits, each of which must apply. */
async function verifyEdited(edits, options = {}, report = sample()) {
  published ??= (await sample().build()).html;
  let html = published;
  for (const [from, to] of edits) {
    expect(html).toMatch(from);
    html = html.replace(from, to);
  }
  report.write("build/index.html", html);
  return report.verify(options);
}

test("an untouched report passes in full, also with CRLF and a byte-order mark", async () => {
  expect(
    await verifyEdited([
      [/\n/g, "\r\n"],
      [/^/, "\ufeff"],
    ]),
  ).toMatchObject({
    differences: [],
    outcome: "verified",
    changes: { inputs: [], renderer: [], runtime: [] },
  });
});

test.each([
  ["index.html", "other sources"],
  ["", "other sources"],
  ["results.json", "verified"],
])("format 1 still opens, and its results are compared: %j", async (name, outcome) => {
  const [report, publishedPath] = [sample(), `${formatOne}/${name}`];
  const verification = await report.verify({ publishedPath });
  expect(verification.outcome).toBe(outcome);
  expect(Object.keys(verification.rerun["1-counts.md"])).toHaveLength(7);
  report.write("chapters/n.txt", "50");
  expect((await report.verify({ publishedPath })).outcome).toBe("differs");
});

const falseHash = [/("chapters\/n\.txt":")./, "$1x"];

test.each([
  [">66</span>", ">67</span>"],
  ["41n]])</code>", "40n]])</code>"],
  [">41</td>", ">14</td>"],
  [">printed 41<", ">printed 0<"],
])(
  "an edit to the shown result %s is quoted, whatever the page says of its inputs",
  async (...edit) => {
    const differences = [{ published: expect.stringContaining(edit[1]) }];
    expect(await verifyEdited([edit])).toMatchObject({ outcome: "differs", differences });
    expect(await verifyEdited([edit, falseHash])).toMatchObject({
      outcome: "other sources",
      differences,
    });
  },
);

test("a number changed through CSS does not pass with a false hash either", async () => {
  const style = ["</style>", '.value::after{content:"0"}</style>'];
  const differences = [{ published: expect.stringContaining(".value::after") }];
  expect(await verifyEdited([style])).toMatchObject({ outcome: "differs", differences });
  expect(await verifyEdited([style, falseHash])).toMatchObject({
    outcome: "other sources",
    differences,
  });
});

test.each([
  ["results.json", '"text": "42"', '"text": "43"'],
  ["manifest.json", /"Node": "/, '"Node": "1'],
])("with the folder named, an edit to %s is caught", async (name, from, to) => {
  const report = sample();
  await report.build();
  const options = { publishedPath: report.path("build") };
  expect((await report.verify(options)).outcome).toBe("verified");
  report.write(`build/${name}`, report.read(`build/${name}`).replace(from, to));
  expect(await report.verify(options)).toMatchObject({
    outcome: "differs",
    differences: [{ chapter: name }],
  });
});

test("a changed result is shown with both values", async () => {
  const report = sample();
  report.write("chapters/n.txt", "50");
  expect((await verifyEdited([], {}, report)).differences).toContainEqual({
    chapter: "1-counts.md",
    item: "table: tbl-counts",
    where: 'row 1, column "n"',
    published: "41",
    rerun: "50",
  });
});

test("another version of Node is listed, and is no failure", async () => {
  const version = process.versions.node;
  const verdict = await verifyEdited([
    [`Node\u00a0${version}`, "Node\u00a099.0.0"],
    [`"Node":"${version}"`, '"Node":"99.0.0"'],
  ]);
  expect(verdict).toMatchObject({
    differences: [],
    outcome: "verified",
    changes: { runtime: [{ name: "Node", published: "99.0.0", rerun: version }] },
  });
});

describe("--only", () => {
  test("reruns one chapter, which may refer to another", async () => {
    const report = sample();
    report.write("chapters/n.txt", "not a number");
    const verdict = await verifyEdited([], { only: "2" }, report);
    expect(verdict).toMatchObject({ differences: [], outcome: "one chapter" });
    expect(Object.keys(verdict.rerun)).toEqual(["2-more.md"]);
  });

  test("still catches an edit to a stored result, and suggests a name", async () => {
    const { differences } = await verifyEdited([['"text":"42"', '"text":"43"']], {
      only: "counts",
    });
    expect(differences).toMatchObject([{ published: '"43"', rerun: '"42"' }]);
    await expect(verifyEdited([], { only: "2-mroe" })).rejects.toThrow('Did you mean "2-more.md"?');
  });
});

const [page, results] = ["index.html", "results.json"].map((name) =>
  readFileSync(`${formatOne}/${name}`, "utf8"),
);

test.each([
  ["a truncated page", page.slice(0, -200), "is truncated"],
  ["truncated results", results.slice(0, -20), "is truncated"],
  ["an empty file", "", "is empty"],
  ["a foreign page", "<html><p>About lost-reply</p></html>", "is not a report made by lost-reply"],
  ["foreign JSON", '{"chapters": {}}', "is not a report made by lost-reply"],
  ["a binary file", Buffer.from([255, 0, 216]), "is not a report made by lost-reply"],
  [
    "a newer page",
    page.replace('data-format="1"', 'data-format="2"'),
    "has format 2, which is newer",
  ],
  ["newer results", results.replace('"format": 1', '"format": 2'), "has format 2, which is newer"],
  ["misshapen results", results.replace('"kind"', '"sort"'), "does not hold valid results"],
  ["a repeated key", results.replace('"text"', '"text": "7", "text"'), "a key is there twice"],
  ["an added field", results.replace("{", '{"note": "",'), '"note" is missing or wrong'],
  ["other chapters", results.replaceAll('.md"', '-other.md"'), "is a report of other chapters"],
])("%s gets a clear error", async (_, content, message) => {
  const report = sample();
  report.write("build/index.html", content);
  await expect(report.verify()).rejects.toMatchObject({
    name: "UsageError",
    message: expect.stringContaining(message),
  });
});

test("verify writes nothing to runs/", async () => {
  const report = project(cell(fakeCase("case")));
  await report.build({ runsDir: report.path("elsewhere") });
  expect((await report.verify()).differences).toEqual([]);
  expect(existsSync(report.path("runs"))).toBe(false);
});

test("with runsDir it keeps one chapter's cases, also after a false claim, and leaves the others", async () => {
  const report = project({ "1-a.md": cell(fakeCase("case")), "2-b.md": cell(fakeCase("case")) });
  await report.build();
  report.write("chapters/1-a.md", notebook(`claim("No", 1, 2);\n${fakeCase("other", "new")}`));
  expect(await report.verify({ only: "1", runsDir: report.path("runs") })).toMatchObject({
    outcome: "differs",
    cases: { dir: report.path("runs/1-a"), files: 1 },
  });
  expect(readdirSync(report.path("runs/1-a"))).toEqual(["other"]);
  expect(report.read("runs/2-b/case/trace.json")).toBe("rows");
});

test("results that the author has only moved are no difference", async () => {
  const report = project("# A\n\n`{ts} 1 + 1` and `{ts} 2 + 2`\n");
  await report.build();
  report.write("chapters/1-a.md", "# A\n\n`{ts} 2 + 2` and `{ts} 1 + 1`\n");
  expect(await report.verify()).toMatchObject({ outcome: "other sources" });
});

test("a download may have other line ends than the local file, but no other rows", async () => {
  const report = project({ "1-a.md": "[rows](rows.csv)", "rows.csv": "\ufeffn\r\n1\r\n" });
  const { html } = await report.build();
  report.write("chapters/rows.csv", "n\n1\n");
  expect(await report.verify()).toMatchObject({ outcome: "verified" });
  const edited = html.replace(/(?<=octet-stream;base64,)[^"]+/, btoa("n\n2\n"));
  report.write("build/index.html", edited);
  expect(await report.verify()).toMatchObject({ outcome: "differs" });
});
