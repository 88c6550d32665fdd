import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { bundle } from "../report/compile/esbuild.ts";
import { cell, project } from "../report/testing/project.ts";
import { descendantsOf } from "../simulator/multi-process/processes/testing/leftovers.ts";

const bin = fileURLToPath(new URL("./bin.js", import.meta.url));

/** A build in a process group of its own, whose type checker waits for a file that never ends. */
async function buildUntilChecking() {
  const { dir } = project(cell('import type {} from "./endless.ts";'));
  const endless = join(dir, "chapters/endless.ts");
  execFileSync("mkfifo", [endless]);
  const build = spawn(process.execPath, [bin, "build"], { cwd: dir, detached: true });
  onTestFinished(() => build.kill("SIGKILL"));
  const ended = Promise.all([once(build, "exit"), text(build.stderr)]);
  // A pipe opens once it has a reader.
  const pipe = await open(endless, "w");
  onTestFinished(() => pipe.close());
  const checker = descendantsOf(build.pid).find(({ command }) => command.includes(" --api "));
  return { build, checker, ended: ended.then(([[code], stderr]) => ({ code, stderr })) };
}

describe.runIf(process.platform === "linux")("a build always ends", () => {
  test("when the type checker dies", async () => {
    const { checker, ended } = await buildUntilChecking();
    process.kill(checker.pid, "SIGKILL");
    const { code, stderr } = await ended;
    expect(stderr).toContain("The type checker ended early (SIGKILL)");
    expect(code).toBe(1);
  });

  test("at a Ctrl-C for its whole process group", async () => {
    const { build, ended } = await buildUntilChecking();
    process.kill(-build.pid, "SIGINT");
    expect(await ended).toEqual({ code: 130, stderr: expect.stringContaining("Interrupted.") });
  });

  test("at a Ctrl-C that its work does not hear", async () => {
    const code = `import { interruptSignal } from "${new URL("./interrupt.ts", import.meta.url)}";
      interruptSignal();
      setInterval(() => {}, 1000);
      process.kill(process.pid, "SIGINT");`;
    const child = spawn(process.execPath, ["--import=tsx", "--input-type=module", "-e", code]);
    onTestFinished(() => child.kill("SIGKILL"));
    expect(await once(child, "exit")).toEqual([130, null]);
  });

  test("when the bundler dies, which the next build starts again", async () => {
    const compile = () => bundle({ stdin: { contents: "f(1 as number)", loader: "ts" } });
    await compile();
    const { pid } = descendantsOf(process.pid).find(({ command }) => command.includes("esbuild"));
    process.kill(pid, "SIGKILL");
    await expect(compile()).rejects.toThrow("The bundler ended early");
    expect((await compile()).outputFiles[0].text).toContain("f(1);\n");
  });
});
