import { existsSync } from "node:fs";
import { get } from "node:http";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { cell, fakeCase, notebook } from "../testing/project.ts";
import { watching } from "../testing/watching.ts";

test("a save reruns only the chapters that use the file", async () => {
  const live = await watching({
    "1-a.md": cell('import { n } from "./h.ts";\nconsole.log("helper", n);'),
    "2-b.md": `${notebook('console.log(file("d.csv"));')}${cell("", "include=../outside/x.ts")}`,
    "h.ts": "export const n = 1;",
    "d.csv": "data 1",
    "../outside/x.ts": "// included 1",
  });
  await live.shows("helper 1");
  for (const [path, content, shown, chapter] of [
    ["chapters/h.ts", "export const n = 2;", "helper 2", "1-a.md"],
    ["chapters/d.csv", "data 2", "data 2", "2-b.md"],
    ["outside/x.ts", "// included 2", "included 2", "2-b.md"],
    ["chapters/1-a.md", "Rewritten.", "Rewritten.", "1-a.md"],
  ]) {
    live.ran.length = 0;
    live.write(path, content);
    await live.shows(shown);
    expect(live.ran).toEqual([chapter]);
  }
  live.write("chapters/3-c.md", "A new chapter.");
  await live.shows("A new chapter.");
  expect(existsSync(live.path("build"))).toBe(false);
});

test("an error shows over the last good page, until the missing file appears", async () => {
  const live = await watching("Good text.");
  await live.shows("Good text.");
  live.write("chapters/1-a.md", cell("", "include=<b>.txt"));
  await live.shows("There is no file &quot;&lt;b&gt;.txt");
  expect(await live.page()).toContain("Good text.");
  live.write("chapters/<b>.txt", "arrived");
  await live.shows("arrived");
  expect(await live.page()).not.toContain('role="alert"');
});

test.each([
  ["./d.json", "chapters/d.json", '"arrived"'],
  ["../lib/x.js", "lib/x.ts", 'export default "arrived";'],
])("the failed import of %s is tried again when the file appears", async (name, path, content) => {
  const live = await watching(cell(`import x from "${name}";\nconsole.log(x);`));
  await live.shows('role="alert"');
  live.write(path, content);
  await live.shows("<samp>arrived");
});

test("a save ends an endless pass", async () => {
  const live = await watching(
    cell(
      'import { writeFileSync } from "node:fs";\nwriteFileSync("spinning", "");\nwhile (true) {}',
    ),
  );
  await expect
    .poll(() => existsSync(live.path("chapters/spinning")), { timeout: 60_000 })
    .toBe(true);
  live.write("chapters/1-a.md", "Repaired.");
  await live.shows("Repaired.");
});

test("the server tells the page of a new edition, and answers only to its own name", async () => {
  const live = await watching("One.");
  const events = (await fetch(`${live.url}events`)).body
    .pipeThrough(new TextDecoderStream())
    .getReader();
  const nextEdition = async () => (await events.read()).value.slice("data: ".length).trim();
  await live.shows(`data-edition="${await nextEdition()}"`);
  live.write("chapters/1-a.md", "Two.");
  await live.shows(`data-edition="${await nextEdition()}"`);
  expect(await live.page()).toContain("Two.");
  await events.cancel();
  const response = await new Promise((done) =>
    get(live.url, { headers: { host: "example.com" } }, done),
  );
  expect(response.resume().statusCode).toBe(403);
});

test("an edit to prose reruns nothing, and an edit to a value or an input does", async () => {
  const counted = notebook(
    'import { appendFileSync } from "node:fs";\nappendFileSync("../runs.log", "x");\nconst n = Number(file("n.txt"));',
  );
  const live = await watching({ "1-a.md": `${counted}First \`{ts} n\`.`, "n.txt": "1001" });
  await live.shows(">1001<");
  live.write("chapters/1-a.md", `A [broken](#link).\n\n${counted}First \`{ts} n\`.`);
  await live.shows('role="alert"');
  live.write("chapters/1-a.md", `# Moved\n\n${counted}\nSecond \`{ts} n\`.`);
  await live.shows("Second");
  expect(await live.page()).toContain(">1001<");
  expect(live.read("runs.log")).toBe("x");
  live.write("chapters/1-a.md", `${counted}Third \`{ts} n + 1\`.`);
  await live.shows(">1002<");
  live.write("chapters/n.txt", "2001");
  await live.shows(">2002<");
  expect(live.read("runs.log")).toBe("xxx");
});

test.each([
  ["by its name", '"stock.db"', "delete"],
  ["by a computed name, with a write-ahead log", '["stock", "db"].join(".")', "wal"],
])("a change to a database that is opened %s reruns its reader", async (_, name, mode) => {
  const live = await watching({ "1-a.md": "Soon.", "2-b.md": cell("1;") });
  const database = new Database(live.path("chapters/stock.db"));
  onTestFinished(() => database.close());
  database.exec(`PRAGMA journal_mode = ${mode}; CREATE TABLE t AS SELECT 1 AS n`);
  const query = `new Database(${name}).prepare("SELECT n FROM t").pluck().get()`;
  live.write(
    "chapters/1-a.md",
    cell(`import Database from "better-sqlite3";\nconsole.log("n is", ${query});`),
  );
  await live.shows("<samp>n is 1");
  live.ran.length = 0;
  database.exec("UPDATE t SET n = 2");
  await live.shows("<samp>n is 2");
  expect(live.ran).toEqual(["1-a.md"]);
});

const withFs = (code) => cell(`import fs from "node:fs";\n${code}`);

test.each([
  [
    "is also a download",
    `[It](d/n.txt)\n\n${withFs('console.log(fs.readFileSync("d/n.txt", "utf8"));')}`,
    "d/n.txt",
  ],
  [
    "is found in a folder",
    withFs(
      'for (const name of fs.readdirSync("d")) console.log(fs.readFileSync("d/" + name, "utf8"));',
    ),
    "d/n.txt",
  ],
  [
    "is code that is not imported",
    withFs('console.log(fs.readFileSync("d/n" + ".js", "utf8"));'),
    "d/n.js",
  ],
])("a change to an untracked file that %s reruns its reader", async (_, chapter, name) => {
  const live = await watching({ "1-a.md": chapter, [name]: "one" });
  await live.shows("<samp>one");
  live.write(`chapters/${name}`, "two");
  await live.shows("<samp>two");
});

test("a file that changes while its reader runs is read again", async () => {
  const live = await watching({
    "1-a.md": withFs(`console.log(fs.readFileSync("n.txt", "utf8"));
fs.writeFileSync("../has-read", "");
while (!fs.existsSync("../go")) await new Promise((done) => setTimeout(done, 20));`),
    "n.txt": "one",
  });
  await expect.poll(() => existsSync(live.path("has-read")), { timeout: 60_000 }).toBe(true);
  live.write("chapters/n.txt", "two");
  live.write("go", "");
  await live.shows("<samp>two");
});

test.each([
  ["the same", "0", 2],
  ["something new", 'fs.statSync("log").size', 6],
])("a chapter that writes a file and shows %s comes to rest", async (_, shown, runs) => {
  const code = withFs(`fs.appendFileSync("log", "x");\nconsole.log(${shown});`);
  const live = await watching(code);
  await expect.poll(() => live.ran.length, { timeout: 60_000 }).toBe(runs);
  await live.shows(runs === 2 ? "<samp>0" : "<samp>6");
  live.write("chapters/2-b.md", "Later.");
  await live.shows("Later.");
  expect(live.read("chapters/log")).toHaveLength(runs);
});

test("a changed macro reaches the later chapters", async () => {
  const live = await watching({ "1-a.md": "$\\def\\k{71}$", "2-b.md": "$\\k$" });
  await live.shows("<mn>71</mn>");
  live.write("chapters/1-a.md", "$\\def\\k{82}$");
  await live.shows("<mn>82</mn>");
});

test("with only, one chapter runs, and may refer to the others", async () => {
  const files = {
    "1-a.md": notebook('table([{ a: 1 }], { label: "tbl-a" });\nthrow new Error("It ran");'),
    "2-b.md": "See @tbl-a and [the first](1-a.md). It is `{ts} 1 + 1`.",
  };
  const live = await watching(files, { only: "2" });
  await live.shows("See @tbl-a and");
  live.write("chapters/2-b.md", "Now `{ts} 1000 + 1`.");
  await live.shows(">1001<");
  expect(live.ran).toEqual(["2-b.md", "2-b.md"]);
});

test("beside a false claim, the page does not say that each was checked", async () => {
  const live = await watching(notebook('claim("One is two", 1, 2);'));
  await live.shows("This preview has a false one");
  expect(await live.page()).not.toContain("Each was computed and checked");
});

test("a false claim names its case's folder only while that is there", async () => {
  const messages = [];
  const chapter = notebook(`${fakeCase("case")}\nclaim("One is two", 1, 2);`);
  const live = await watching(chapter, { onPass: (text) => messages.push(text) });
  await live.shows("This preview has a false one");
  expect(messages[0]).toContain("The files of the last case");
  live.write("chapters/2-b.md", "Later.");
  await live.shows("Later.");
  expect(messages.at(-1)).toContain("One is two");
  expect(messages.at(-1)).not.toContain("The files of the last case");
});

test("a new front page takes the title from the chapter that was first", async () => {
  const live = await watching("---\nsubtitle: Old front\n---\n# One\n");
  await live.shows("<p>Old front</p>");
  live.write("chapters/0-front.md", "# New front");
  await live.shows("New front");
  expect(await live.page()).not.toContain("<p>Old front</p>");
});
