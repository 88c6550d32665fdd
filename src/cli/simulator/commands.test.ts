import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { connectToServer } from "../../simulator/in-process/stores/postgres-server.ts";
import { scratchDir } from "../../simulator/testing/host.ts";
import { describeWithServer } from "../../simulator/testing/postgres-server.ts";
import { runCommand, startCommand } from "../testing/command.ts";

const lostReply = (words, dir = scratchDir()) => runCommand(words.split(" "), dir);

/** The example of the manual, so that the manual cannot go stale. */
function documentedProtocol(position = 1) {
  const manual = readFileSync(new URL("../../../docs/protocols.md", import.meta.url), "utf8");
  return manual.split("```ts\n").at(position).split("```")[0];
}

test("run prints a case's trace and where its files are, and reuses that folder", async () => {
  const dir = scratchDir();
  await lostReply("run outbox-no-dedup --cut 2,3", dir);
  const { code, stdout } = await lostReply("run outbox-no-dedup --cut 2,3", dir);
  expect(code).toBe(0);
  expect(stdout).toContain("boundary 2, then 3: N = 3 (duplicate)");
  expect(stdout).toMatch(/\d+\. The sender crashes at boundary 3\./);
  expect(stdout).toContain(`Files: ${join("runs", "cli", "outbox-no-dedup-2-3")}`);
  expect(readdirSync(join(dir, "runs", "cli"))).toEqual(["outbox-no-dedup-2-3"]);
});

test("run without --cut tries all five boundaries", async () => {
  const { stdout } = await lostReply("run mark-first --json --store memory");
  expect(JSON.parse(stdout).map(({ effects }) => effects)).toEqual([1, 0, 1, 1, 1]);
});

test("explore states its bounds, and exits 1 only with a violation", async () => {
  const safe = await lostReply("explore outbox-dedup --faults lost-reply,crash");
  expect(safe.code).toBe(0);
  expect(safe.stdout).toContain(
    "Bounds: 1 intent, up to 2 workers, up to 2 faults from crash, lost-reply.",
  );
  const broken = await lostReply("explore outbox-dedup");
  expect(broken.code).toBe(1);
  expect(broken.stdout).toContain("does not declare them: lease-expiry.");
  expect(broken.stdout).toMatch(/duplicate, with 1 fault.*\n +1\. Worker 1 commits/);
});

test("a search that stops at its limit exits 3, or 1 with what it has found", async () => {
  const { code, stdout, stderr } = await lostReply("explore outbox-dedup --max-states 5");
  expect([code, stdout]).toEqual([3, ""]);
  expect(stderr).toContain("limit of 5 states");
  const partial = await lostReply("explore send-first --max-states 60");
  expect(partial.code).toBe(1);
  expect(partial.stdout).toMatch(/send-first: duplicate.*limit of 60 states.*N = 2/s);
});

test("replay takes the verdict that explore printed, saved with a byte-order mark", async () => {
  const dir = scratchDir();
  const { stdout } = await lostReply("explore send-first --faults none --workers 2 --json", dir);
  writeFileSync(join(dir, "s.json"), `\uFEFF${stdout}\r\n`);
  const replayed = await lostReply("replay send-first s.json --json", dir);
  expect([replayed.code, JSON.parse(replayed.stdout).effects]).toEqual([1, 2]);
});

test("explore takes the manual's protocol from a folder with nothing installed", async () => {
  const dir = scratchDir();
  writeFileSync(join(dir, "mine.ts"), documentedProtocol());
  expect(await lostReply("explore mine.ts --faults crash,late-request", dir)).toMatchObject({
    code: 0,
  });
  const { code, stdout } = await lostReply(
    "explore mine.ts --faults lost-reply,receipt-expiry",
    dir,
  );
  expect([code, stdout.split("\n")[0]]).toEqual([1, "seen-keys: duplicate"]);
});

test("the manual's queue fails by its own property, replays in memory, and is repaired by a lock", async () => {
  const dir = scratchDir();
  const source = documentedProtocol(-1);
  writeFileSync(join(dir, "stock.ts"), source);
  const { stdout } = await lostReply("explore stock.ts --budget 1 --json", dir);
  writeFileSync(join(dir, "verdict.json"), stdout);
  expect((await lostReply("replay stock.ts verdict.json", dir)).stdout).toMatch(
    /^last-part: N = 1 for a, 1 for b \(one part is sold at most\).*Ran in memory/s,
  );
  expect((await lostReply("run stock.ts", dir)).stderr).toContain("never reaches a boundary");
  const read = 'stock.get({ part: "bearing" }';
  writeFileSync(join(dir, "locked.ts"), source.replace(read, `${read}, { lock: true }`));
  expect((await lostReply("explore locked.ts --budget 1", dir)).code).toBe(0);
});

test("a mistake in the reader's module is told at its line", async () => {
  const dir = scratchDir();
  const source = documentedProtocol().replace(
    "seen.insert({ tenant, key })",
    "seen.insert({ tenant, kee: key })",
  );
  const line = source.split("\n").findIndex((text) => text.includes("kee")) + 1;
  writeFileSync(join(dir, "mine.ts"), source);
  const { code, stderr } = await lostReply("explore ./mine.ts", dir);
  expect(code).toBe(2);
  expect(stderr).toMatch(new RegExp(`mine.ts:${line}: .*Did you mean "key"`));
});

test.each([
  ["const started = Date.now();", "Date.now(), which reads the real clock"],
  ['import { randomUUID } from "node:crypto"; const id = randomUUID();', "randomUUID(), which"],
  ['const key = "key-" + process.pid;', "uses process.pid, which"],
  ['import { hostname } from "node:os"; const host = hostname();', "os.hostname(), which"],
])("a module is refused for what it draws as it loads: %s", async (line, message) => {
  const dir = scratchDir();
  writeFileSync(join(dir, "mine.ts"), `${line}\n${documentedProtocol()}`);
  const { code, stderr } = await lostReply("explore mine.ts", dir);
  expect(code).toBe(2);
  expect(stderr).toMatch(/^mine\.ts:1:/);
  expect(stderr).toContain(message);
});

test("a process id that a module only copies as it loads is refused where it is used", async () => {
  const dir = scratchDir();
  const start = 'import { pid } from "node:process"; const me = pid; process.emitWarning("Old");';
  const source = `${start}\n${documentedProtocol()}`;
  writeFileSync(join(dir, "idle.ts"), source);
  writeFileSync(
    join(dir, "keyed.ts"),
    source.replace("{ tenant, key })", "{ tenant, key: key + me })"),
  );
  const idle = await lostReply("explore idle.ts --faults none", dir);
  expect(idle).toMatchObject({ code: 0, stderr: expect.stringMatching(/^\(node:\d+\) Warning/) });
  const keyed = await lostReply("explore keyed.ts --faults none", dir);
  expect(keyed).toMatchObject({ code: 2, stderr: expect.stringContaining("uses process.pid") });
});

test.each([
  ["run mark-frist", 'Did you mean "mark-first"?'],
  ["run mark-first --cut 1,x", '"x" is not a whole number'],
  [
    "run mark-first --store memory --postgres-url postgres://me:pw@localhost/db",
    "cannot be combined",
  ],
  ["explore outbox-dedup --faults crush", 'Did you mean "crash"?'],
  ["explore outbox-dedup --postgres-url=postgres://me:s3cret@localhost/db", "postgres://me:***@"],
  ["run outbox-dedup --store postgres://me:s3cret@localhost/db", "postgres://me:***@"],
  ["explore missing.ts", "no file missing.ts"],
  ["replay mark-first missing.json", "Cannot read missing.json"],
])("%s is wrong usage", async (words, message) => {
  const { code, stderr } = await lostReply(words);
  expect(code).toBe(2);
  expect(stderr).toContain(message);
  expect(stderr).not.toContain("    at ");
});

test("a module with several protocols needs a name", async () => {
  const module = fileURLToPath(new URL("../../../chapters/experiments/index.ts", import.meta.url));
  const explore = (argument) => runCommand(["explore", argument], scratchDir());
  expect((await explore(module)).stderr).toContain("index.ts#claimForever");
  expect((await explore(`${module}#claimForever`)).stdout).toContain("claim-forever: stuck");
});

describeWithServer("run --postgres-url", (server) => {
  test("Ctrl-C ends a protocol that loops, and its schemas are dropped", async () => {
    const dir = scratchDir();
    const loop = 'console.log("looping");\nfor (;;) {}\nconst { tenant, key } = request;';
    writeFileSync(
      join(dir, "loop.ts"),
      documentedProtocol().replace("const { tenant, key } = request;", loop),
    );
    const { child, ended } = startCommand(
      ["run", "loop.ts", "--cut", "2", "--postgres-url", server.url],
      dir,
    );
    const connection = await connectToServer(server.url);
    onTestFinished(() => connection.close());
    const schemas = async () =>
      (await connection.query("SELECT 1 FROM pg_namespace WHERE nspname LIKE 'lost_reply%'")).rows
        .length;
    await once(child.stdout, "data");
    expect(await schemas()).toBe(2);
    child.kill("SIGINT");
    await ended;
    await expect.poll(schemas, { timeout: 60_000 }).toBe(0);
  });

  test("gives the same values, and never shows the password", async () => {
    const { stdout, stderr } = await lostReply(`run outbox-no-dedup --postgres-url ${server.url}`);
    expect(stdout).toContain("N at boundaries 0 1 2 3 4: 1 1 2 2 1");
    expect(stdout + stderr).not.toContain("s3cret");
  });
});
