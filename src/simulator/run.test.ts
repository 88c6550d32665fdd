import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { run } from "./index.ts";
import { boundary, transaction } from "./language/index.ts";
import { protocolNames, resolveProtocol } from "./protocols/catalog.ts";
import { outbox, recordIntent } from "./protocols/outbox.ts";
import { useHost } from "./testing/host.ts";
import { FIFTEEN, fifteenCases } from "./testing/store-contract.ts";
import { eventsOf } from "./trace/trace.ts";

function withPass(pass) {
  const base = resolveProtocol("outbox-dedup");
  return { ...base, name: "mine", sender: { ...base.sender, pass } };
}

test("each of the fifteen warehouse files holds what the case reported", async () => {
  const { runsDir } = useHost();
  await fifteenCases();
  for (const [name, expected] of Object.entries(FIFTEEN)) {
    const counted = expected.map((_, cut) => {
      const file = new Sqlite(join(runsDir, `${name}-${cut}`, "warehouse.sqlite"));
      const count = file.prepare("SELECT count(*) FROM effects").pluck().get();
      file.close();
      return count;
    });
    expect(counted).toEqual(expected);
  }
});

test("without resubmission only boundary 0 changes", async () => {
  const expected = Object.entries(FIFTEEN).map(([name, row]) => [name, row.with(0, 0)]);
  expect(await fifteenCases({ store: "memory", resubmit: false })).toEqual(
    Object.fromEntries(expected),
  );
});

test.each([
  ["outbox-no-dedup", [2, 3, 2], 4],
  ["outbox-no-dedup", [2, 1, 2], 3],
  ["outbox-no-dedup", [4, 2], 1],
  ["mark-first", [0, 1], 0],
  ["outbox-dedup", [2, 3, 2], 1],
  ["outbox-fresh-key", [2, 2], 3],
  ["outbox-lease", [1], 1],
])("%s interrupted at %j has %i effects", async (name, cuts, effects) => {
  expect((await run(name, cuts)).effects).toBe(effects);
});

test.each(protocolNames)("%s reserves one part when nothing goes wrong", async (name) => {
  expect(await run(name, [], { store: "memory" })).toMatchObject({ effects: 1, status: "done" });
});

test("the reply is unseen at boundary 2 and seen at boundary 3", async () => {
  const unseen = async (cut) =>
    eventsOf((await run("outbox-dedup", cut)).trace, "lost-reply").length;
  expect([await unseen(2), await unseen(3)]).toEqual([1, 0]);
});

test("no protocol code runs after the stop", async () => {
  const ran = [];
  function* pass() {
    try {
      yield* boundary(1);
    } catch {
      ran.push("catch");
    } finally {
      ran.push("finally");
    }
    return "finished";
  }
  await run(withPass(pass), [1, 1]);
  expect(ran).toEqual(["finally"]);
});

test("the caller resubmits only while nothing is recorded", async () => {
  const submitted = [];
  const { pass } = resolveProtocol("outbox-dedup").sender;
  const spy = (job) => {
    submitted.push("submitted" in job);
    return pass(job);
  };
  await run(withPass(spy), [0, 1, 2]);
  expect(submitted).toEqual([true, true, false, false]);
});

test("a case's folder is named after its options, with a suffix the second time", async () => {
  const { runsDir } = useHost();
  const [first] = await Promise.all([run("mark-first", 1), run("mark-first", 1)]);
  await run("mark-first", [0, 1], { resubmit: false, store: "memory" });
  await run({ ...resolveProtocol("mark-first"), name: "../Up" }, 1);
  expect(readdirSync(runsDir).sort()).toEqual([
    "-up-1",
    "mark-first-0-1-no-resubmit-memory",
    "mark-first-1",
    "mark-first-1_2",
  ]);
  expect(readdirSync(first.dir).sort()).toEqual([
    "orchestrator.sqlite",
    "trace.json",
    "warehouse.sqlite",
  ]);
  expect(JSON.parse(readFileSync(join(first.dir, "trace.json"), "utf8"))).toEqual(first.trace);
  expect(existsSync(join(runsDir, "..", "Up-1"))).toBe(false);
});

test.each([
  [["outbox-dedupe", 1], 'Did you mean "outbox-dedup"?'],
  [["mark-first", 5], "from 0 to 4, not 5"],
  [["mark-first", "2"], 'not "2"'],
  [["mark-first", 1, { store: "sqllite" }], 'Did you mean "sqlite"?'],
  [["mark-first", 1, { resumbit: false }], 'Did you mean "resubmit"?'],
  [[{ name: "half" }, 1], "A protocol is {"],
])("run(%j) is refused", async (given, message) => {
  await expect(run(...given)).rejects.toThrow(message);
});

test("a first boundary that is never reached is an error", async () => {
  function* pass() {
    yield* transaction("look", () => outbox.select({}));
    return "finished";
  }
  await expect(run(withPass(pass), 3)).rejects.toThrow("never reaches boundary 3");
});

test.each(["memory", "sqlite"])(
  "editing a row that was read does not edit the %s store",
  async (store) => {
    function* pass(job) {
      const row = yield* transaction("record", () => recordIntent(job));
      row.status = "done";
      return "finished";
    }
    expect((await run(withPass(pass), [], { store })).status).toBe("pending");
  },
);

test("a folder that a running command owns is left alone, and a dead one's is reused", async () => {
  const { runsDir } = useHost();
  const owners = {
    "mark-first-0": process.ppid,
    "mark-first-1": spawnSync(process.execPath, ["-v"]).pid,
  };
  for (const [name, pid] of Object.entries(owners)) {
    mkdirSync(join(runsDir, name));
    writeFileSync(join(runsDir, name, ".in-use-by"), String(pid));
  }
  expect((await run("mark-first", 0)).dir).toBe(join(runsDir, "mark-first-0_2"));
  expect((await run("mark-first", 1)).dir).toBe(join(runsDir, "mark-first-1"));
});
