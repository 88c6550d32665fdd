// The report as a whole: its claims must notice a broken protocol, and a server must change nothing.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { runCommand } from "../src/cli/testing/command.ts";
import { scratchDir } from "../src/simulator/testing/host.ts";
import { describeWithServer } from "../src/simulator/testing/postgres-server.ts";

const root = fileURLToPath(new URL("..", import.meta.url));

test("without the receiver's receipt check, the build fails at the claim's line", () => {
  const copy = scratchDir();
  for (const name of [
    "src",
    "package.json",
    "tsconfig.json",
    "chapters/support",
    "chapters/04-fifteen-cases.md",
  ]) {
    cpSync(join(root, name), join(copy, name), { recursive: true });
  }
  symlinkSync(join(root, "node_modules"), join(copy, "node_modules"));
  const receivers = join(copy, "src/simulator/protocols/receivers.ts");
  writeFileSync(
    receivers,
    readFileSync(receivers, "utf8").replace("if (!isNew) {", "if (isNew && !isNew) {"),
  );

  const { status, stderr } = spawnSync(process.execPath, ["src/cli/bin.js", "build"], {
    cwd: copy,
    encoding: "utf8",
  });

  const statement = "An outbox with a receipt reserves one part at every boundary";
  const chapter = readFileSync(join(copy, "chapters/04-fifteen-cases.md"), "utf8").split("\n");
  const line = chapter.findIndex((text) => text.includes(statement)) + 1;
  expect(stderr).toContain(`04-fifteen-cases.md:${line}:1: This claim is false: ${statement}`);
  expect(stderr).toContain("observed: [1, 1, 2, 2, 1]");
  expect([status, existsSync(join(copy, "build/index.html"))]).toEqual([1, false]);
});

describeWithServer("the PostgreSQL chapter", (server) => {
  test("gives the published results on a server, and names that engine", async () => {
    const words = ["verify", "--only", "15-postgresql.md", "--postgres-url", server.url];
    const { code, stdout, stderr } = await runCommand(words, root);
    expect(stdout + stderr).toMatch(/\d+\.\d+ \(server\)/);
    expect(stdout + stderr).not.toContain("s3cret");
    expect(stdout + stderr).toContain("Partly checked");
    expect(code).toBe(3);
  });
});
