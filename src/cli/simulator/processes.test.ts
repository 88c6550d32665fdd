import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { transcribe, withService } from "../../simulator/index.ts";
import {
  commandOf,
  descendantsOf,
  schemasOn,
} from "../../simulator/multi-process/processes/testing/leftovers.ts";
import { lookup, reservation } from "../../simulator/multi-process/service/testing/requests.ts";
import { scratchDir } from "../../simulator/testing/host.ts";
import { describeWithServer } from "../../simulator/testing/postgres-server.ts";
import { runCommand, startCommand } from "../testing/command.ts";

const patiently = { timeout: 60_000 };
const hasCurl = spawnSync("curl", ["--version"]).status === 0;
const isLinux = process.platform === "linux";

/** Starts a command with a temporary folder of its own, and waits for it to print a match. */
async function startUntil(args, pattern) {
  const tmp = scratchDir();
  const command = startCommand(args, scratchDir(), { TMPDIR: tmp });
  onTestFinished(() => command.child.kill("SIGKILL"));
  let output = "";
  for (const stream of [command.child.stdout, command.child.stderr]) {
    stream.on("data", (chunk) => {
      output += chunk;
    });
  }
  await expect.poll(() => output, patiently).toMatch(pattern);
  const ownFolders = () => readdirSync(tmp).filter((name) => name.startsWith("lost-reply"));
  return { ...command, match: output.match(pattern)[0], ownFolders };
}

async function endBy(signal, { child, ended }) {
  const descendants = descendantsOf(child.pid);
  child.kill(signal);
  const result = await ended;
  await expect.poll(() => descendants.filter(({ pid }) => commandOf(pid)), patiently).toEqual([]);
  return result;
}

it("run --interrupt kill takes a reader's module", async () => {
  const dir = scratchDir();
  writeFileSync(
    join(dir, "mine.ts"),
    `import { outboxSender, plainReceiver } from "lost-reply/simulator";
     export default { name: "mine", sender: outboxSender, receiver: plainReceiver };`,
  );
  const { stdout } = await runCommand(["run", "mine.ts", "--cut", "2", "--interrupt", "kill"], dir);
  expect(stdout).toContain("N = 2 (duplicate)");
  expect(stdout).toContain("is killed by SIGKILL at boundary 2");
});

describe("serve", () => {
  it.skipIf(!hasCurl)("answers the real curl as a transcript says it will", async () => {
    const { match: WAREHOUSE } = await startUntil(["serve"], /http:\S+(?=\n)/);
    const changed = reservation({ body: `{"part":"it's","quantity":2}` });
    await withService({}, async ({ port }) => {
      for (const request of [reservation(), reservation(), changed, lookup("key=k")]) {
        const { command, response } = await transcribe(port, request);
        const env = { PATH: process.env.PATH, WAREHOUSE };
        const printed = execFileSync("sh", ["-c", command], {
          env,
          encoding: "utf8",
          stdio: "pipe",
        });
        const lines = printed.trimEnd().split(/\r?\n/);
        const kept = lines.filter(
          (line) => !/^(Date|Connection|Keep-Alive|Content-Length):/.test(line),
        );
        expect(kept.join("\n")).toBe(response);
      }
    });
  });

  it.runIf(isLinux).each(["SIGINT", "SIGKILL"])("leaves nothing after %s", async (signal) => {
    const serve = await startUntil(["serve"], /Ctrl-C/);
    expect(serve.ownFolders()).toHaveLength(1);
    await endBy(signal, serve);
    expect(serve.ownFolders()).toEqual([]);
  });
});

it("soak exits with 1 when its faults cannot even break the control", async () => {
  const args = "soak --intents 20 --kills 0 --relays 1 --drop-percent 0".split(" ");
  const { code, stdout, stderr } = await runCommand(args, scratchDir());
  expect(stderr).toContain("outbox-dedup: 20/20 intents");
  expect(stdout).toContain("Soak failed: The control duplicated nothing");
  expect(code).toBe(1);
});

describeWithServer("an interrupted soak", (server) => {
  it.runIf(isLinux).each([
    ["SIGINT", 130],
    ["SIGKILL", null],
  ])("leaves no process or schema after %s, and never shows the password", async (signal, exit) => {
    const args = ["soak", "--relays", "2", "--postgres-url", server.url];
    const soak = await startUntil(args, /starting/);
    const ours = () =>
      descendantsOf(soak.child.pid).filter((it) => /(relay|warehouse)-process/.test(it.command));
    await expect.poll(() => ours().length, patiently).toBe(3);
    expect(await schemasOn(server.url)).toHaveLength(2);
    for (const { command } of descendantsOf(soak.child.pid))
      expect(command).not.toContain("s3cret");

    const { code, stdout, stderr } = await endBy(signal, soak);
    expect(code).toBe(exit);
    expect(stdout + stderr).toMatch(/^(outbox-dedup: (starting|\d.*)\n)+$/);
    expect(await schemasOn(server.url)).toEqual([]);
  });
});
