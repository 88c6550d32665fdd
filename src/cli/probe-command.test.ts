import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { compiledDir } from "../common/sources.js";
import { probe } from "../probe/index.ts";
import { outcomes, passed } from "../probe/testing/endpoints.ts";
import { withService } from "../simulator/multi-process/service/serve.ts";
import { scratchDir } from "../simulator/testing/host.ts";
import { runCommand, startCommand } from "./testing/command.ts";

const bin = fileURLToPath(new URL("./bin.js", import.meta.url));
const curl = (key) => `curl -fsS -m 2 -H "Idempotency-Key: ${key}" -d 5 "$LOST_REPLY_URL"`;

function warehouse(file) {
  return {
    data: '{"part":"bearing","quantity":1}',
    otherData: '{"part":"bearing","quantity":2}',
    header: ["Authorization: Bearer demo-a"],
    otherHeader: ["Authorization: Bearer demo-b"],
    count() {
      const db = new Database(file, { readonly: true });
      const effects = db.prepare("SELECT count(*) FROM effects").pluck().get();
      db.close();
      return effects;
    },
  };
}

test("serve passes every trial", async () => {
  const file = join(scratchDir(), "warehouse.sqlite");
  const server = `'${process.execPath}' '${bin}' serve --port $PORT --db '${file}'`;
  const url = "http://localhost:{port}/reservations";
  const result = await probe({ url, server, ...warehouse(file) });
  expect(passed(result)).toBe(10);
}, 300_000);

test("serve --no-dedup is caught", async () => {
  const result = await withService({ dedup: false }, ({ url, file }) =>
    probe({ url: `${url}/reservations`, ...warehouse(file) }),
  );
  expect(outcomes(result)).toMatchObject({
    repeat: "duplicate",
    burst: "duplicate",
    "hang-up": "duplicate",
    "other-data": "mismatch",
  });
});

test("it exits 0 with progress, and 1 with a story, and its client uses no proxy", async () => {
  const proxy = createServer((_request, response) => response.writeHead(502).end());
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close());
  const env = {
    http_proxy: `http://127.0.0.1:${proxy.address().port}`,
    no_proxy: "",
    NO_PROXY: "",
  };
  const run = (...words) => runCommand(["probe", "--client", ...words], scratchDir(), env);
  const sound = await run(curl("$LOST_REPLY_INTENT"), "--json");
  expect([sound.code, JSON.parse(sound.stdout).verdict]).toEqual([0, "no violation seen"]);
  expect(sound.stderr).toContain("[4/15] The reply is lost");

  const broken = await run(curl("s3cret-$$"), "--only", "lost-reply");
  expect(broken.code).toBe(1);
  expect(broken.stdout).toContain(
    "1. POST with key 1. The endpoint gave 200 OK. The reply was lost.",
  );
  expect(broken.stdout).toContain("Read the chapter");
  expect(broken.stdout).not.toContain("s3cret");
});

test("the single file needs nothing installed, and exits 3 when it is unresolved", async () => {
  const dir = scratchDir();
  copyFileSync(join(compiledDir, "lost-reply-probe.mjs"), join(dir, "probe.mjs"));
  const client = `mkdir "$LOST_REPLY_INTENT" && ${curl("k$$")}`;
  const words = ["probe.mjs", "--client", client, "--only", "lost-reply", "--timeout", "3"];
  const { status, stdout } = spawnSync(process.execPath, words, { cwd: dir, encoding: "utf8" });
  expect([status, stdout]).toEqual([3, expect.stringContaining("Not a pass")]);
});

test("the single file's client ends when the probe is killed", async () => {
  const cwd = scratchDir();
  // By the time the probe answers a request, it has told its janitor of the client.
  const client = `${curl("k")}; echo $$ >next; mv next pid; exec sleep 600`;
  const file = join(compiledDir, "lost-reply-probe.mjs");
  const child = spawn(process.execPath, [file, "--client", client], { cwd });
  await expect.poll(() => existsSync(join(cwd, "pid")), { timeout: 60_000 }).toBe(true);
  child.kill("SIGKILL");
  const pid = readFileSync(join(cwd, "pid"), "utf8").trim();
  const state = () => String(spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout).trim();
  await expect.poll(state, { timeout: 60_000 }).toMatch(/^(Z.*)?$/);
});

test.each([
  [["--heder=Authorization: s3cret"], "unknown option '--heder'"],
  [["-ume:s3cret"], "unknown option '-u'"],
  [["--header", "Authorization:", "s3cret"], "too many arguments"],
  [["http://me:s3cret@127.0.0.1:1/"], "The address goes after --url"],
  [["--data", "@s3cret"], "cannot be read"],
  [["--data", "@body.json", "--other-data", '{"a":"s3cret"}'], "must differ"],
])("%j exits 2, and quotes no value", async (words, message) => {
  const dir = scratchDir();
  writeFileSync(join(dir, "body.json"), '\ufeff{ "a": "s3cret" }\r\n');
  const endpoint = ["--url", "http://127.0.0.1:{port}/", "--server", "exit 1", "--count", "echo 0"];
  const { code, stderr } = await runCommand(["probe", ...endpoint, ...words], dir);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).not.toContain("s3cret");
});

test("--data makes the body that curl would, and a refusal goes to --log", async () => {
  const dir = scratchDir();
  writeFileSync(join(dir, "form.txt"), "b=2\r\n");
  const echo = createServer((request, response) => request.pipe(response.writeHead(400)));
  await once(echo.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => echo.close());
  const endpoint = ["--url", `http://127.0.0.1:${echo.address().port}/`, "--count", "echo 0"];
  const form = ["-H", "Content-Type: text/plain", "-d", "a=1", "-d", "@form.txt", "-d", "c=3"];
  const { code } = await runCommand(["probe", ...endpoint, ...form, "--log", "said.txt"], dir);
  expect([code, readFileSync(join(dir, "said.txt"), "utf8")]).toEqual([2, "a=1&b=2&c=3\n"]);
});

test("Ctrl-C ends the client too", async () => {
  const dir = scratchDir();
  const client = "echo $$ >next; mv next pid; exec sleep 600";
  const { child, ended } = startCommand(["probe", "--client", client, "--timeout", "100"], dir);
  await expect.poll(() => existsSync(join(dir, "pid")), { timeout: 60_000 }).toBe(true);
  child.kill("SIGINT");
  expect((await ended).code).toBe(130);
  expect(() => process.kill(Number(readFileSync(join(dir, "pid"), "utf8")), 0)).toThrow("ESRCH");
});
