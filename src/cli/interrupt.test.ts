import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, watch } from "node:fs";
import { expect, test } from "vitest";
import { cell, project } from "../report/testing/project.ts";
import { startCommand } from "./testing/command.ts";

const patiently = { timeout: 60_000 };

function isRunning(pid) {
  const state = spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout.trim();
  return state !== "" && !state.startsWith("Z");
}

const startsProcess = `import { spawn } from "node:child_process";
import { renameSync, writeFileSync } from "node:fs";
const child = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { stdio: "ignore" });
(globalThis as any)[Symbol.for("lost-reply.host")].onFinish(() => writeFileSync("../cleaned", ""));
writeFileSync("../writing", process.pid + " " + child.pid);
renameSync("../writing", "../pids");`;

test.each([
  ["SIGINT", "await new Promise(() => {});", 130, true],
  ["SIGTERM", "while (true) {}", 143, false],
  ["SIGKILL", "while (true) {}", null, false],
])(
  "%s during %s leaves the last report, and no process or scratch file",
  async (signal, code, exitCode, cleansUp) => {
    const report = project("The last good report.");
    const { html } = await report.build();
    report.write("chapters/1-a.md", cell(`${startsProcess}\n${code}`));
    mkdirSync(report.path("tmp"));
    const { child, ended } = startCommand(["build"], report.dir, { TMPDIR: report.path("tmp") });
    await expect.poll(() => existsSync(report.path("pids")), patiently).toBe(true);
    const pids = report.read("pids").split(" ");
    expect(pids.filter(isRunning)).toHaveLength(2);

    child.kill(signal);
    expect((await ended).code).toBe(exitCode);
    await expect.poll(() => pids.filter(isRunning), patiently).toEqual([]);
    await expect
      .poll(() => readdirSync(report.path("tmp")).join(), patiently)
      .not.toContain("lost-reply");
    expect(existsSync(report.path("cleaned"))).toBe(cleansUp);
    expect(report.read("build/index.html")).toBe(html);
  },
);

test("a signal at the very moment that the temporary folder appears leaves none", async () => {
  const report = project("Text.");
  mkdirSync(report.path("tmp"));
  const { child, ended } = startCommand(["build"], report.dir, { TMPDIR: report.path("tmp") });
  const watcher = watch(report.path("tmp"), () => child.kill("SIGKILL"));
  await ended;
  watcher.close();
  expect(child.killed).toBe(true);
  await expect.poll(() => readdirSync(report.path("tmp")), patiently).toEqual([]);
});

test("a chapter that passes leaves no process either", async () => {
  const report = project(cell(`${startsProcess}\nchild.unref();`));
  await report.build();
  await expect.poll(() => report.read("pids").split(" ").filter(isRunning), patiently).toEqual([]);
});
