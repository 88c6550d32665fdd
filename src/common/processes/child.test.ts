import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { startChild } from "./child.ts";

const patiently = { timeout: 60_000 };
const firstLine = async (child) => String((await once(child.process.stdout, "data"))[0]).trim();

function isRunning(pid) {
  const state = spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout.trim();
  return state !== "" && !state.startsWith("Z");
}

test.each(["kill", "stop"])("%s ends a shell and what it started", async (how) => {
  const child = startChild("trap '' TERM; sleep 600 & echo $!; wait", [], { shell: true });
  const pid = await firstLine(child);
  expect(isRunning(pid)).toBe(true);
  expect(await child[how]()).toMatchObject({ signal: "SIGKILL" });
  await expect.poll(() => isRunning(pid), patiently).toBe(false);
});

test("an ending has the exit code and the last words, or why the child did not start", async () => {
  const failed = startChild("echo why >&2; exit 7", [], { shell: true });
  expect(await failed.ended).toEqual({ code: 7, signal: null, stderr: "why\n" });
  expect((await startChild("./no-such-program", []).ended).stderr).toContain("ENOENT");
});

test("after a SIGKILL, the janitor ends the children and removes the folders", async () => {
  const code = `import { startChild } from "${new URL("./child.ts", import.meta.url)}";
    import { temporaryFolder } from "${new URL("./janitor.ts", import.meta.url)}";
    console.log(JSON.stringify([startChild("sleep", ["600"]).process.pid, temporaryFolder().path]));`;
  const parent = startChild(process.execPath, ["--import=tsx", "--input-type=module", "-e", code]);
  const [pid, folder] = JSON.parse(await firstLine(parent));
  expect([isRunning(pid), existsSync(folder)]).toEqual([true, true]);
  await parent.kill();
  await expect.poll(() => [isRunning(pid), existsSync(folder)], patiently).toEqual([false, false]);
});
