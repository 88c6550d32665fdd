import { existsSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cell, fakeCase, notebook, project } from "../testing/project.ts";

test("a false claim is shown with its line, its values and where they differ", async () => {
  const source = `# Title\n\n${notebook('  claim("One part each", [1, 2], [1, 1]);')}`;
  expect(await project(source).failure()).toBe(`1-a.md:5:3: This claim is false: One part each
  observed: [1, 2]
  expected: [1, 1]
  at [1]: observed 2, expected 1
  5 |   claim("One part each", [1, 2], [1, 1]);
    |   ^`);
});

test("every false claim of every chapter is named, and nothing is published", async () => {
  const report = project({
    "1-a.md": notebook('for (let n = 1; n <= 25; n++) claim("N is " + n, 0, n);'),
    "2-b.md": notebook('claim("First", 1, 2);\nclaim("True", 1, 1);\nclaim("Last", 1, 2);'),
  });
  const named = (await report.failure()).match(/^.*This claim is false.*/gm);
  expect(named).toHaveLength(27);
  expect(named.at(-1)).toBe("2-b.md:5:1: This claim is false: Last");
  expect(existsSync(report.path("build"))).toBe(false);
});

test.each([
  ['throw new Error("Then this");', "Then this"],
  ['table([{ n: 1 }], { formats: { n: "bad" } });', "is not a number format"],
])("a false claim is still named if it is followed by %s", async (code, message) => {
  const failure = await project(notebook(`claim("First", 1, 2);\n${code}`)).failure();
  expect(failure).toMatch(new RegExp(`^1-a.md:3:1: This claim is false: First.*${message}`, "s"));
});

function expectAtItsPlace(failure, message) {
  expect(failure).toMatch(/^1-a\.md:\d+:\d+: /);
  expect(failure).toContain(message);
  expect(failure).not.toMatch(/\n\s+at .*:\d+/);
}

test.each([
  ["a type error", cell('const é = "é"; const n: number = é;'), "2:22: Type error: Type 'string'"],
  ["a type error before a loop", cell('const n: number = "";\nwhile (true) {}'), "2:7: Type error"],
  [
    "a misspelt name",
    cell('const f = (p: "one" | "two" | object) => p;\nf("twoo");'),
    'Did you mean "two"?',
  ],
  ["a syntax error", cell('const é = "é" "x";'), "2:15: Syntax error"],
  [
    "an open brace",
    `${cell("if (true) {")}\n${cell("1;")}`,
    "2:12: Syntax error: Unexpected end of the cell",
  ],
  ["a stray token", cell("const a = ;"), '2:11: Syntax error: Unexpected ";"'],
  ["a cell that runs on", cell("/* a") + cell("b */"), "2:1: Syntax error: Unterminated comment"],
  [
    "an unfinished statement in a cell that must throw",
    cell('JSON.parse("x");\nfor (const a of [1])', 'throws="JSON"'),
    "Syntax error: Unexpected end of the cell",
  ],
  [
    "a computed import",
    cell('const name = "./h.mjs";\nawait import(name);'),
    "3:7: A computed name cannot be imported",
  ],
  ["a missing file", cell('import "./gone.ts";'), "./gone.ts"],
  ["a missing package", cell('import "no-such-package";'), "no-such-package"],
])("reports %s at its place", async (_, source, message) => {
  expectAtItsPlace(await project(source).failure(), message);
});

test.each([
  ["NaN as text", '`{ts} Number("1,5").toFixed(1) + "%"`', 'This inline value is "NaN%"'],
  ["undefined as text", '`{ts} [][0 + 0] + " kg"`', 'This inline value is "undefined kg"'],
  ["an infinite value", "`{ts} 1 / 0`", 'This inline value is "Infinity"'],
  ["a throw", cell('\nthrow new RangeError("no");'), "3:7: RangeError: no"],
  ["a thrown string", cell('throw "no";'), "1:1: Thrown: 'no'"],
  [
    "node:assert",
    cell('import assert from "node:assert";\nassert.equal(1, 2);'),
    "3:8: AssertionError",
  ],
  [
    "a caught false claim",
    notebook('try { claim("x", 1, 2); } catch {}'),
    "3:7: This claim is false",
  ],
  ["an unawaited rejection", cell('Promise.reject(new Error("late"));'), "2:16: late"],
  ["a throw in a timer", cell('setTimeout(() => { throw new Error("late"); }, 50);'), "2:26: late"],
  [
    "an unawaited claim",
    notebook('setTimeout(() => claim("x", 1, 1), 200);'),
    "3:18: This output came after",
  ],
  ["a timer left running", cell("setInterval(() => {}, 50);"), "a timer still running"],
  [
    "a claim that waits for a child process",
    notebook(
      'import { execFile } from "node:child_process";\nexecFile("sleep", ["60"], () => claim("x", 1, 2));',
    ),
    "a child process still running",
  ],
  [
    "a server left open",
    cell('import { createServer } from "node:net";\ncreateServer().listen(0, "127.0.0.1");'),
    "a server or a connection still running",
  ],
  [
    "a rejected string",
    cell('Promise.reject("no");') + cell("1;"),
    "Thrown: 'no'\n  It may come from",
  ],
  [
    "a string from unawaited work",
    cell('(async () => { throw "no"; })();') + cell("1;"),
    "It may come from an earlier cell.",
  ],
  [
    "an await that never settles",
    cell("1;") + cell("await new Promise(() => {});"),
    "4:1: This cell awaits",
  ],
  [
    "process.exit(0)",
    cell("try { process.exit(0); } catch {}"),
    "2:15: The chapter called process.exit()",
  ],
  [
    "a kill",
    cell('process.kill(process.pid, "SIGKILL");'),
    "1:1: The chapter's process ended in this cell",
  ],
  [
    "endless output",
    cell('for (;;) console.log("x".repeat(1e5));'),
    "2:18: This cell's output is larger than the limit of 20 MB",
  ],
  [
    "a missing throw",
    cell("1;", 'throws="x"'),
    '1:1: This cell must throw "x", but it threw nothing.',
  ],
  [
    "another throw",
    cell('throw new Error("y");', 'throws="x"'),
    '2:7: This cell must throw "x", but it threw: y',
  ],
  ["an undefined value", "a `{ts} [1].at(1)`", "1:3: This inline value is undefined."],
  ["a NaN value", "`{ts} 1`\n`{ts} Number('x')`", "2:1: This inline value is NaN."],
  [
    "a promised value",
    "| a | b |\n|-|-|\n| `{ts} 1` | `{ts} Promise.resolve()` |",
    "3:14: This inline value is a promise",
  ],
  ["an object value", "> [!NOTE]\n> a `{ts} {}`", "2:5: This inline value is an object"],
  [
    "a promise in a claim",
    notebook('claim("x", Promise.resolve(1), Promise.resolve(2));'),
    "3:1: This value is a promise",
  ],
  [
    "a misspelt column",
    notebook('table([{ cut: 1 }], { columns: { cat: "" } });'),
    '3:1: No row has the column "cat". Did you mean "cut"?',
  ],
  [
    "a misspelt option",
    notebook('const o = { label: "tbl-a", captoin: "" };\ntable([], o);'),
    '4:1: Unknown option "captoin". Did you mean "caption"?',
  ],
])("reports %s at its place", async (_, source, message) => {
  expectAtItsPlace(await project(source).runFailure(), message);
});

test.each([
  ["a loop", "while (true) {}"],
  [
    "a query",
    'import Database from "better-sqlite3";\nnew Database(":memory:").prepare("WITH RECURSIVE n AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n").get();',
  ],
])("stops %s that never ends", async (_, code) => {
  const failure = await project(cell("1;") + cell(code)).failure({ timeoutSeconds: 3 });
  expect(failure).toMatch(/^1-a\.md:4:1: The chapter timed out in this cell: .* 3 s/);
});

test("endless output stops the cell at once", async () => {
  const code = `import { writeFileSync } from "node:fs";
try {
  for (let i = 0; i < 30; i++) console.log("x".repeat(1e6));
} catch {
  writeFileSync("../stopped", "yes");
}`;
  const report = project(cell(code));
  expect(await report.failure()).toContain("limit of 20 MB");
  expect(report.read("stopped")).toBe("yes");
});

test("an error finds its line in a file with an awkward name", async () => {
  const name = "1-é #2 (50%)?.md";
  expect(await project({ [name]: cell('\n  throw new Error("no");') }).failure()).toContain(
    `${name}:3:9: no`,
  );
});

test("a helper's errors name the helper", async () => {
  const chapter = cell('import { f } from "./h.ts";\nf();');
  const failure = (helper) => project({ "1-a.md": chapter, "h.ts": helper }).failure();
  expect(await failure("export const f = (): string => 1;")).toMatch(/^h\.ts:1:32: Type error/);
  expect(await failure('export function f() {\n  throw new Error("no");\n}')).toMatch(
    /^1-a\.md:3:1: no\n {2}\(in h\.ts:2:9\)/,
  );
});

test("an error on the first line of a helper that uses import.meta keeps its column", async () => {
  const files = { "1-a.md": cell('import "./h.ts";'), "h.ts": "throw new Error(import.meta.url);" };
  expect(await project(files).runFailure()).toMatch(/^h\.ts:1:7: /);
});

test("a helper that throws as it loads is blamed itself", async () => {
  const files = { "1-a.md": cell('import "./h.ts";'), "h.ts": '\nthrow new Error("no");' };
  expect(await project(files).failure()).toMatch(/^h\.ts:2:7: no\n {2}2 \| throw new/);
});

test("a failure keeps the last report and the failing case, until a build passes", async () => {
  const report = project(cell(fakeCase("good")));
  const { html } = await report.build();
  report.write("chapters/1-a.md", cell(`${fakeCase("bad", "evidence")}\nthrow new Error("no");`));
  expect(await report.failure()).toContain("The files of the last case are in runs/failed/1-a/bad");
  expect(report.read("runs/failed/1-a/bad/trace.json")).toBe("evidence");
  expect(report.read("runs/1-a/good/trace.json")).toBe("rows");
  expect(report.read("build/index.html")).toBe(html);
  report.write("chapters/1-a.md", "Fixed.");
  await report.build();
  expect(() => report.read("runs/failed/1-a/bad/trace.json")).toThrow("ENOENT");
});

test("a failure never shows the server's password", async () => {
  const code = 'const url = (globalThis as any)[Symbol.for("lost-reply.host")].postgresUrl;';
  const failure = await project(
    cell(`${code}\nthrow new Error(url + decodeURIComponent(url));`),
  ).failure({
    postgresUrl: "postgres://me:s3c%21ret@localhost/db",
  });
  expect(failure).toContain("postgres://me:***@localhost/dbpostgres://me:***@localhost/db");
});

test("any error maps to its true line and column", async () => {
  const fillers = [
    "Prose with `{ts} 1` and\n`{ts} 2` é😀.\n",
    "## Heading\n",
    cell('void "\u2028";\n\n// comment'),
    cell('throw new Error("x");', 'throws="x"'),
    `\`\`\`\`md\n${cell("shown")}\`\`\`\`\n`,
    "| a |\n|---|\n| `{ts} 3` |\n",
    "$$\nx\n$$\n",
  ];
  const faults = [
    '"😀"; HERE_missing;',
    '"😀"; throw HERE_new Error("x");',
    '"😀"; let x = HERE_);',
  ];
  const containers = [
    ["", ""],
    ["> ", "> "],
    ["- ", "  "],
    ["1. > ", "   > "],
  ];
  const chapters = fc.record({
    before: fc.array(fc.constantFrom(...fillers), { maxLength: 6 }),
    fault: fc.constantFrom(...faults),
    container: fc.constantFrom(...containers),
    frontMatter: fc.constantFrom("", "---\ntitle: T\n---\n"),
    newline: fc.constantFrom("\n", "\r\n"),
  });
  const property = fc.asyncProperty(
    chapters,
    async ({ before, fault, container, frontMatter, newline }) => {
      const block = ["```ts", "", fault, "```"].map(
        (line, row) => container[Math.min(row, 1)] + line,
      );
      const marked = frontMatter + [...before, block.join("\n")].join("\n");
      const lines = marked.slice(0, marked.indexOf("HERE_")).split("\n");
      const failure = await project(
        marked.replace("HERE_", "").replaceAll("\n", newline),
      ).failure();
      expect(failure.split(": ")[0]).toBe(`1-a.md:${lines.length}:${lines.at(-1).length + 1}`);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 12 });
});
