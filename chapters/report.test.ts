// The report as a whole: its claims must notice a broken protocol, and a server must change nothing.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { runCommand } from "../src/cli/testing/command.ts";
import { copyOfPackage } from "../src/cli/testing/package-copy.ts";
import { cell, project } from "../src/report/testing/project.ts";
import { scratchDir } from "../src/simulator/testing/host.ts";
import { describeWithServer } from "../src/simulator/testing/postgres-server.ts";

const root = fileURLToPath(new URL("..", import.meta.url));

test("without the receiver's receipt check, the build fails at the claim's line", () => {
  const copy = copyOfPackage();
  for (const name of [
    "chapters/support",
    "chapters/playground.ts",
    "chapters/experiments",
    "chapters/04-fifteen-cases.md",
  ]) {
    cpSync(join(root, name), join(copy, name), { recursive: true });
  }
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
  // The call starts on the line before its statement.
  const line = chapter.findIndex((text) => text.includes(statement));
  expect(stderr).toContain(`04-fifteen-cases.md:${line}:1: This claim is false: ${statement}`);
  expect(stderr).toContain("observed: [1, 1, 2, 2, 1]");
  expect([status, existsSync(join(copy, "build/index.html"))]).toEqual([1, false]);
});

test("the README's steps rerun chapter 4, keep its files, and show what one edit changes", async () => {
  const copy = scratchDir();
  for (const name of ["chapters", "build/results.json"]) {
    cpSync(join(root, name), join(copy, name), { recursive: true });
  }
  const readme = readFileSync(join(root, "README.md"), "utf8");
  const words = [
    "verify",
    .../^npm run verify -- (--only.* --runs.*)$/m.exec(readme)[1].split(" "),
  ];
  expect(await runCommand(words, copy)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("  published: [1, 0, 1, 1, 1]\n  rerun:     [1, 0, 1, 1, 1]"),
  });
  const [, path, sql] = /^sqlite3 (\S+) '(.*)'/m.exec(readme);
  const database = new Database(join(copy, path));
  expect(database.prepare(sql).all()).toHaveLength(2);
  database.close();

  const chapter = join(copy, "chapters/04-fifteen-cases.md");
  const source = readFileSync(chapter, "utf8");
  writeFileSync(chapter, source.replace("{ resubmit: true }", "{ resubmit: false }"));
  const { code, stdout, stderr } = await runCommand(words, copy);
  expect([code, stderr.match(/This claim is false/g).length]).toEqual([1, 3]);
  expect(stdout.match(/\*0 \(lost\)\*/g)).toHaveLength(3);
  expect(stdout).toMatch(/^ {2}outbox-no-dedup +\*0 \(lost\)\* +1 +2 \(duplicate\)/m);
});

test.each([
  ['const n = 1;\n```\n\nN is `{ts} n`.\n\n```ts\nconsole.log("a");', ""],
  ["console.log( 1 )", "1-a.md:1: This cell is not formatted"],
  [`console.log("${"x".repeat(80)}");`, "1-a.md:1: This cell has a line of over 74"],
  ["\nconst unused = 1;", "1-a.md.mts:3:7 lint/correctness/noUnusedVariables"],
])("the linter's verdict on the cell %j", (code, message) => {
  const { chaptersDir } = project(cell(code));
  const { status, stderr } = spawnSync(
    process.execPath,
    ["--import", "tsx", ".ci/check-cells.ts", chaptersDir],
    { cwd: root, encoding: "utf8" },
  );
  expect([status, stripVTControlCharacters(stderr)]).toEqual([
    message ? 1 : 0,
    expect.stringContaining(message),
  ]);
});

describeWithServer("the PostgreSQL chapter", (server) => {
  test("gives the published results on a server, and names that engine", async () => {
    const words = ["verify", "--only", "15-postgresql.md", "--postgres-url", server.url];
    const { code, stdout, stderr } = await runCommand(words, root);
    expect(stdout + stderr).toMatch(/\d+\.\d+ \(server\)/);
    expect(stdout + stderr).not.toContain("s3cret");
    expect(stdout + stderr).toContain("The numbers of 15-postgresql.md");
    expect(code).toBe(0);
  });
});
