import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { explore, loadProtocol, replay, run } from "../index.ts";
import { scratchDir } from "../testing/host.ts";

/** The code starts on line 2, and gives `parts` in place of those of outbox-dedup. */
function load(code) {
  const path = join(scratchDir(), "mine.ts");
  const imports = 'import * as s from "lost-reply/simulator";';
  const base = "name: 'mine', sender: s.outboxSender, receiver: { tables: [s.receipts], reserve }";
  const reserve = "function reserve(r) { return s.atomicReceiver.reserve(r); }";
  writeFileSync(path, `${imports} ${reserve}\n${code}\nexport default { ${base}, ...parts };`);
  return loadProtocol(path);
}

const withKey = (key) => `const parts = { sender: { ...s.outboxSender, *pass(job) {
  const row = yield* s.transaction("load", () => s.recordIntent(job));
  return row?.status === "pending" ? yield* s.deliver({ ...row, key: ${key} }) : "finished";
} } };`;
const withHandler = (body) => `const parts = { receiver: { tables: [s.receipts], *reserve(request) {
  ${body}
} } };`;
const verdictOf = async (code) => explore(await load(code), { workers: 1, budget: 1 });

describe("memory", () => {
  const seenInASet = `const seen = new Set(); ${withHandler(`
    if (seen.has(request.key)) return { status: "deduplicated" };
    seen.add(request.key);
    yield* s.transaction("apply", () => s.applyEffect(request));
    return { status: "applied" };`)}`;
  const hashedId = `let id; ${withKey("(id ??= btoa(yield* s.freshId()))")}`;

  test.each([
    ["a set of seen keys", seenInASet],
    ["a key that is drawn once, and hashed", hashedId],
  ])("%s is lost, for the explorer and for replay", async (_, code) => {
    const { schedule } = (await verdictOf(code)).violations.duplicate;
    expect((await replay(await load(code), schedule)).effects).toBe(2);
  });

  test.each(["exception", "kill"])("is lost when run interrupts by %s", async (interrupt) => {
    expect((await run(await load(hashedId), 2, { interrupt })).effects).toBe(2);
  });

  test("a counter, which does harm only while memory lasts, is not cleared", async () => {
    const counting = `let attempts = 0; ${withKey("row.key + attempts++")}`;
    await expect(verdictOf(counting)).rejects.toThrow("Keep that state in a table");
  });

  test.each([
    "globalThis.me",
    'global[Symbol.for("me")]',
    "process.env.ME",
    "globalThis.process.me",
    "env.ME",
  ])("is lost in %s too", async (place) => {
    const keeping = (value) =>
      `import { env } from "node:process"; ${withKey(`(${place} ??= btoa(${value}))`)}`;
    expect((await verdictOf(keeping("job.worker"))).violations).toHaveProperty("duplicate");
    expect((await verdictOf(keeping("row.key"))).violations).toEqual({});
  });

  test("a copy can still read the real globals", async () => {
    const code = `import os, { cwd } from "node:process"; const global = 1;
      if (!("URL" in globalThis) || !globalThis.crypto.subtle || !process.env.PATH) throw 1;
      if (cwd() !== os.cwd() || globalThis.btoa(String(global)) !== "MQ==") throw 2;`;
    expect((await verdictOf(`${code} ${withKey("row.key")}`)).violations).toEqual({});
    await expect(verdictOf(withKey("String(process.pid)"))).rejects.toThrow("uses process.pid");
  });

  test.each(["String(yield* s.now())", "job.worker"])(
    "%s in an object that no copy resets is not cleared",
    async (value) => {
      onTestFinished(() => delete Math.kept);
      const key = `((value) => (Math.kept ??= value))(${value})`;
      await expect(verdictOf(withKey(key))).rejects.toThrow("Keep it in a table");
    },
  );

  test("is lost in the instance of a class too", async () => {
    const code = `class Base { tables = [s.receipts]; #seen = new Set();
      *reserve(request) {
        if (this.#seen.has(request.key)) return { status: "deduplicated" };
        this.#seen.add(request.key);
        return { status: "applied", result: yield* s.transaction("t", () => s.applyEffect(request)) };
      } }
      const parts = { receiver: new (class extends Base {})() };`;
    expect((await verdictOf(code)).violations).toHaveProperty("duplicate");
  });

  test("a cache that changes no step is cleared", async () => {
    const { violations, assumptions } = await verdictOf(`let key; ${withKey("(key ??= row.key)")}`);
    expect(violations).toEqual({});
    expect(assumptions.join()).toContain("starts with empty memory");
  });
});

describe("a step that is made and never run", () => {
  const rest = "return yield* reserve(request);";

  test.each([
    ["a transaction", `s.transaction("t", () => s.applyEffect(request)); ${rest}`],
    ["a statement", `yield* s.transaction("t", function* () { s.applyEffect(request); }); ${rest}`],
    ["an id in a string", `const key = \`\${s.freshId()}\`; ${rest}`],
    ["the reader's own generator", `(function* () { yield* s.now(); })(); ${rest}`],
    ["a yield without its star", `yield s.now(); ${rest}`],
    ["an optional call", `({ *log() {} }).log?.(); ${rest}`],
    ["a generator given to forEach", `[1].forEach(function* () { yield* s.now(); }); ${rest}`],
    ["before an error is thrown again", `try { ${rest} } catch (error) { s.now(); throw error; }`],
  ])("is an error at its line: %s", async (_, body) => {
    await expect(verdictOf(withHandler(body))).rejects.toThrow(
      "mine.ts:3: This step is made and never run",
    );
  });

  test("is no error at the top level of the module", async () => {
    const code = `const numbers = (function* () { yield 1; })(); ${withHandler(rest)}`;
    expect((await verdictOf(code)).violations).toEqual({});
  });

  test("is no error if it runs later", async () => {
    const body = "const later = reserve(request); yield* s.now(); return yield* later;";
    expect((await verdictOf(withHandler(body))).violations).toEqual({});
  });
});

test.each([
  ["request.missing.key", "Cannot read properties of undefined"],
  ['yield* s.transaction("t", () => s.receipts.get({ kee: "k" }))', 'no column "kee"'],
  ['yield* s.transaction("t", function* () { throw new Error("sold out"); })', 'threw "sold out"'],
  ["try { request.missing.key; } finally { return yield* reserve(request); }", "Cannot read"],
])("a caught mistake is shown with its line: %s", async (mistake, message) => {
  const code = withHandler(`try { ${mistake}; } catch { return { status: "error" }; }`);
  await expect(verdictOf(code)).rejects.toThrow(new RegExp(`mine.ts:3: .*${message}`));
});

test("a caught mistake is shown, although the protocol then throws another error", async () => {
  const hiding = 'try { error.missing.key; } catch { throw new Error("failed"); }';
  const code = withHandler(`try { return yield* reserve(request); } catch (error) { ${hiding} }`);
  await expect(verdictOf(code)).rejects.toThrow("mine.ts:3: Cannot read");
});

test.each([
  'try {JSON.parse("1")} catch {} try {} catch {}',
  "request.items?.at(0).key; request.items?.at(0)!.key;",
  "[1].map(String.bind(null)); [1].map(...[String]); [1].forEach((n) => String(n));",
])("the checks do not change what this code means: %s", async (code) => {
  const body = `${code} return yield* reserve(request);`;
  expect((await verdictOf(withHandler(body))).violations).toEqual({});
});

test("an error that a protocol throws and catches on purpose is no mistake", async () => {
  const body = 'try { throw new Error("no"); } catch { return yield* reserve(request); }';
  expect((await verdictOf(withHandler(body))).violations).toEqual({});
});

test("a subclass of Date keeps its methods", async () => {
  const day = "class Day extends Date { label() { return this.toISOString(); } }";
  expect((await verdictOf(`${day} ${withKey("new Day(0).label()")}`)).violations).toEqual({});
});

test.each([
  ["const parts = await {};", "cannot use top-level await"],
  ["const parts = ;", "Cannot load"],
])("a module that cannot be loaded says why: %s", async (code, message) => {
  await expect(load(code)).rejects.toThrow(message);
});
