import { expect, test } from "vitest";
import { cell, notebook, project } from "../testing/project.ts";

const neverMade = "This claim is shown but was never made";

test.each([
  [
    "waits for an event that never comes",
    'new EventTarget().addEventListener("x", () => claim("N is 1", 2, 1));',
    `3:47: ${neverMade}`,
  ],
  [
    "waits for a timer that holds no process",
    'AbortSignal.timeout(9000).onabort = () => { if (process.pid) claim("N is 1", 2, 1); };',
    `3:62: ${neverMade}`,
  ],
  [
    "waits for its own value, in a branch that was taken",
    'if (process.pid) (async () => claim("N is 1", await new Promise(() => {}), 1))();',
    `3:31: ${neverMade}`,
  ],
  [
    "has another name, in an empty loop",
    'import { claim as check } from "lost-reply/notebook";\nfor (const n of []) check("One", n, 1);',
    `4:21: ${neverMade}`,
  ],
  [
    "comes from the whole module, in an empty loop",
    'import * as book from "lost-reply/notebook";\nfor (const n of []) book.claim("One", n, 1);',
    `4:21: ${neverMade}`,
  ],
  [
    "is given another name, and is false",
    'const c = claim;\nc("One", 2, 1);',
    "4:1: This claim is false: One",
  ],
  [
    "compares two sides that failed, inside a try",
    'try { claim("Same", Number("1,5"), Number("2,5")); } catch {}',
    "3:7: This claim expects NaN",
  ],
  [
    "is in a function that one branch skips and an event never calls",
    'function f() { claim("N is 1", 2, 1); }\nif (!process.pid) f();\nprocess.on("dnoe", f);',
    `3:16: ${neverMade}`,
  ],
  [
    "waits behind a guard that let it through",
    '(async () => { if (!process.pid) return; await new Promise(() => {}); claim("N is 1", 2, 1); })();',
    `3:71: ${neverMade}`,
  ],
  [
    "is in a function that only calls itself",
    'function f() { claim("N is 1", 2, 1); f(); }',
    `3:16: ${neverMade}`,
  ],
  [
    "expects an error that never comes",
    'try { JSON.parse("1"); } catch (error) { claim("Refused", String(error), ""); }',
    `3:42: ${neverMade}`,
  ],
  [
    "could not be compared, inside a try",
    'try { claim("Same", new WeakMap(), 1); } catch {}',
    "3:7: A value of type WeakMap cannot be stored",
  ],
  [
    "is false, after others on its line",
    'if (process.pid) claim("a", 1, 1); process.pid && claim("b", 1, 2);',
    "3:51: This claim is false: b",
  ],
])("a claim fails the build if it %s", async (_, code, message) => {
  expect(await project(notebook(code)).runFailure()).toContain(`1-a.md:${message}`);
});

test.each([
  ['claim("The key is UNIQUE", 2, 1);\nthrow new Error("UNIQUE");', "3:1: This claim is false"],
  ['JSON.parse("UNIQUE");\nclaim("One row", 2, 1);', `4:1: ${neverMade}`],
])("an expected error hides no claim: %#", async (code, message) => {
  expect(await project(notebook(code, 'throws="UNIQUE"')).runFailure()).toContain(message);
});

test.each([
  ['import test from "node:test";\nawait test("N", () => { throw 1; });', "process.exitCode to 1"],
  ['import test from "node:test";\ntest("N", () => { throw 1; });', /exitCode to 1|came after/],
  ["console.assert(1 > 2, 'N is %d', 2);", "2:9: This console.assert() failed. N is 2"],
  ['import { assert } from "node:console";\ntry { assert(false); } catch {}', "assert() failed"],
  ["process.exitCode = 1;", "1:1: The chapter set process.exitCode to 1"],
  ['process.on("exit", () => { throw new Error("late"); });', "2:34: late"],
  ['process.on("exit", () => { process.exitCode = 2; });', "process.exitCode to 2"],
])("a check that fails without a throw in the cell fails the build: %#", async (code, message) => {
  expect(await project(cell(code)).runFailure()).toMatch(message);
});

test("a chapter may choose between claims, show a false one, and have a claim() of its own", async () => {
  const { items } = await project({
    "1-a.md":
      notebook(`import test from "node:test";
const n: number = 1
n === 2 && claim("skipped", 1, 2)
if (n === 1) claim("if", n, 1); else if (n) claim("skipped", 1, 2); else claim("skipped", 1, 2)
n > 1 ? [1].forEach(() => claim("skipped", 1, 2)) : claim(...(["spread", 1, 1] as const))
switch (n) { case 0: claim("skipped", 1, 2); case 1: claim("case", 1, 1); break; default: claim("skipped", 1, 2) }
function guarded() { if (n === 1) return
  const m = n; claim("skipped", m, 2) }
guarded();
const inner = (): void => { claim("skipped", 1, 2); inner(); };
async function outer() { inner(); }
if (n === 2) await outer();
console.assert(n === 1);
await test("passes", () => {});
process.on("exit", () => console.log("bye"));`) +
      cell('claim("shown as false", 1, 2);', 'throws="This claim is false"'),
    "2-b.md": cell(`function claim(job: string, worker: number, now: number) {}
function work(job: string) { claim(job, 1, 0); }`),
    "3-c.md": notebook(`const queue = { claim(job: string, worker: number, now: number) {} };
for (const worker of [] as number[]) queue.claim("send the invoices", worker, 30);
function work(claim: typeof queue.claim) { claim("send the invoices", 1, 30); }
for (const claim of [] as (typeof queue.claim)[]) claim("send the invoices", 1, 30);
for (let claim = queue.claim; Date.now() < 0; ) claim("send the invoices", 1, 30);
try {} catch (claim: any) { claim(1); }
function unpack({ a: [claim = queue.claim] }: { a: any[] }) { claim(1); }
function take() { const { claim } = queue; claim("send the invoices", 1, 30); }
function rest() { const claim = queue.claim; claim("send the invoices", 1, 30); }`),
  }).build();
  expect(Object.values(items).flatMap(({ statement }) => statement ?? [])).toEqual([
    "if",
    "spread",
    "case",
  ]);
});

test("a cell that must throw keeps a line of a string that looks like an import", async () => {
  const code =
    'const text = `\nimport x from "y";`; import { sep } from "node:path"\nthrow new Error(text + sep);';
  const { items } = await project(cell(code, 'throws="import x"')).build();
  expect(items["thrown: import x"].text).toBe('Error: \nimport x from "y";/');
});

test("a cell that must throw may do so as its resource is disposed of", async () => {
  const code = 'using r = { [Symbol.dispose]() { throw new Error("rollback"); } };';
  const { items } = await project(cell(code, 'throws="rollback"')).build();
  expect(items["thrown: rollback"].text).toBe("Error: rollback");
});

test("a claim that is passed on is checked and shown only if it runs", async () => {
  const code = `const each = (check: typeof claim, list: number[]) => list.map((n) => check("Is " + n, n, 1));
each(claim, []);
each(claim, [1]);`;
  const { items, html } = await project(notebook(code)).build();
  expect(Object.keys(items)).toEqual(["claim: Is 1"]);
  expect(html.match(/aria-label="Checked:"/g)).toHaveLength(1);
  expect(await project(notebook(`${code}\neach(claim, [2]);`)).failure()).toContain("false: Is 2");
});

test("an inline value cannot be an infinite number with a unit", async () => {
  expect(await project('`{ts} 1 / 0 + " ms"`').failure()).toContain(
    '"Infinity ms", which a failed',
  );
});

test("a false claim of a finished chapter is named when another chapter throws", async () => {
  const report = project({
    "1-a.md": notebook('claim("One is two", 1, 2);'),
    "2-b.md": cell(`import { existsSync } from "node:fs";
while (!existsSync("../go")) await new Promise((done) => setTimeout(done, 20));
throw new Error("Broken");`),
  });
  const failure = await report.failure({ onChapterDone: () => report.write("go", "") });
  expect(failure).toMatch(/is false: One is two.*2-b\.md:4:\d+: Broken/s);
});
