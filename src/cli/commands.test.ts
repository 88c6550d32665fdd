import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmdirSync } from "node:fs";
import { expect, test } from "vitest";
import { cell, notebook, project, textAt } from "../report/testing/project.ts";
import { bin, runCommand } from "./testing/command.ts";

test("a chapter that uses the simulator builds in a folder with nothing installed", async () => {
  const report = project(readFileSync(new URL("./testing/example.md", import.meta.url), "utf8"));
  expect(await runCommand(["build"], report.dir)).toMatchObject({
    code: 0,
    stderr: "[1/1] 1-a.md\n",
  });
  expect(textAt(report.read("build/index.html"), "class", "chapter")).toContain(
    "Table 1 has 5 cases.",
  );
  expect(JSON.parse(report.read("runs/1-a/mark-first-1/trace.json"))).toBeTypeOf("object");

  report.write(
    "chapters/1-a.md",
    report.read("chapters/1-a.md").replace("mark-first", "mark-frist"),
  );
  const { code, stderr } = await runCommand(["build"], report.dir);
  expect(code).toBe(1);
  expect(stderr).toMatch(/chapters\/1-a\.md:9:\d+: .*Did you mean '?"mark-first"/);
});

test("init, build and verify, with their exit codes", async () => {
  const report = project();
  const run = (...args) => runCommand(args, report.dir);
  const starter = "chapters/01-first-report.md";
  expect((await run("init")).code).toBe(0);
  expect((await run("build")).code).toBe(0);
  expect((await run("verify", "--same-inputs")).code).toBe(0);

  report.write(starter, `${report.read(starter)}\nMore prose.\n`);
  expect((await run("init")).code).toBe(2);
  expect(await run("verify")).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(
      /^The results agree.*\(changed\)\n.*run "lost-reply build".*\nNot verified/s,
    ),
  });
  expect(await run("verify", "--same-inputs")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Stale"),
  });

  report.write(starter, report.read(starter).replace("40, 60", "41, 60"));
  expect(await run("verify")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(
      '01-first-report.md: table: tbl-chances (row 4, column "people")\n  published: 40\n  rerun:     41',
    ),
  });
  for (const only of [[], ["--only", "1"]]) {
    expect((await run("verify", ...only)).stdout.match(/chart: .*\n(?! )/g)).toEqual([
      "chart: fig-chances (data[0][3].people): published 40, rerun 41\n",
    ]);
  }
  expect((await run("build")).stdout).toContain("was: 40\n  now: 41");
});

test("two builds give the same bytes in another folder, time zone and locale", async () => {
  const source =
    notebook(`console.log(new Date(0).toLocaleString(), (1234.5).toLocaleString(), ["ä", "z"].sort(Intl.Collator().compare));
const values = [{ t: "2020-01-01T00:30:00" }, { t: new Date(2020, 0, 2) }];
chart({ data: { values }, mark: "point", encoding: { x: { field: "t", type: "temporal" } } });
widget("./w.ts", { fallback: "<svg/>" });`);
  const [one, other] = [0, 1].map(() =>
    project({ "1-a.md": source, "w.ts": "export default () => {};" }),
  );
  await Promise.all([
    runCommand(["build"], one.dir, { TZ: "America/Los_Angeles", LC_ALL: "en_US.UTF-8" }),
    runCommand(["build", other.chaptersDir], "/", {
      TZ: "Asia/Kathmandu",
      LC_ALL: "sv_SE.UTF-8",
      FORCE_COLOR: "1",
    }),
  ]);
  for (const name of ["index.html", "results.json", "manifest.json"]) {
    expect(other.read(`build/${name}`)).toBe(one.read(`build/${name}`));
  }
  expect(one.read("build/index.html")).not.toContain(one.dir);
});

test.each([
  [["bulid"], "Did you mean build?"],
  [["build", "gone"], "There is no chapters folder gone"],
  [["build", "--timeout", "soon"], "Give a number of seconds"],
  [["verify"], "build does not exist"],
])("%j is wrong usage", async (args, message) => {
  const { code, stderr } = await runCommand(args, project(cell("1;")).dir);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test.each(["build", "verify", "watch", "init"])("%s --help has an example", async (name) => {
  const { code, stdout } = await runCommand([name, "--help"], project().dir);
  expect([code, stdout]).toEqual([0, expect.stringContaining(`Example:\n  lost-reply ${name}`)]);
});

test("verify --only checks numbers, and never says that a report is verified", async () => {
  const source = `${notebook('claim("One", 1, 1);\ntable([{ a: 1, b: 2 }], { label: "tbl-t" });')}\n\`{ts} 6 * 7\``;
  const report = project({ "1-a.md": source, "2-b.md": "More." });
  const verify = (...words) => runCommand(["verify", "--only", "1", ...words], report.dir);
  await report.build();
  expect(await verify()).toMatchObject({
    code: 0,
    stdout: `[same] claim: One
  published: 1
  rerun:     1
[same] table: tbl-t
  published:  |  rerun:
  a  b        |  a  b
  1  2        |  1  2
[same] value: 6 * 7
  published: 42
  rerun:     42
The numbers of 1-a.md (1 chapter, 1 claim, 3 results in all) agree with build/results.json. Nothing else was checked.
`,
  });
  expect(await verify("build/index.html")).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(
      /\nPartly checked: the stored results of 1-a\.md .* shows was not compared.*\n$/,
    ),
  });

  report.write("chapters/1-a.md", source.replace("b: 2", "b: 3"));
  expect(await verify()).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(
      /\[DIFFERS] table: tbl-t\n.*\n.*\n {2}1 {2}\*2\* +\| {2}1 {2}\*3\*\n/,
    ),
  });
  // The observed value is the published one, and still the claim is false.
  report.write("chapters/1-a.md", source.replace("1, 1)", "1, 2)"));
  expect(await verify()).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("This claim is false: One"),
    stdout: expect.stringContaining("Not verified: 1 false claim, and 0 differences"),
  });
});

test("a plain build keeps the report of another folder, and a plain verify checks it", async () => {
  const report = project("Usual.");
  const run = (...args) => runCommand(args, report.dir);
  report.write("notes/1-a.md", "Notes.");
  await run("build", "notes");
  expect(await run("build")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("build holds the report of notes"),
  });
  expect((await run("verify")).code).toBe(0);
  expect((await run("build", "--out", "build")).code).toBe(0);
  expect(report.read("build/index.html")).toContain("Usual.");
});

test.each(["chapters", "notes"])(
  "the page's own instructions verify a copy of %s",
  async (name) => {
    const [report, clone] = [project(), project()];
    report.write(`${name}/1-a.md`, "Text.");
    await report.build({ chaptersDir: report.path(name) });
    cpSync(report.dir, clone.dir, { recursive: true });
    const [, command] = /^npx --no lost-reply (.*?)<\/code>/m.exec(report.read("build/index.html"));
    expect(await runCommand(command.split(" "), clone.dir)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Verified build: 1 chapter/),
    });
  },
);

test("with no ./chapters, a saved page is checked against the folder that was built", async () => {
  const report = project();
  rmdirSync(report.chaptersDir);
  report.write("notes/1-a.md", "Text.");
  report.write("saved.html", (await report.build({ chaptersDir: report.path("notes") })).html);
  expect((await runCommand(["verify", "saved.html"], report.dir)).code).toBe(0);
});

test("a time limit may be a fraction", async () => {
  const { code } = await runCommand(["build", "--timeout", "32.2"], project(cell("1;")).dir);
  expect(code).toBe(0);
});

// A limit on the size of files fails writes as a full disk does, also halfway through one.
function runWithRoomFor(blocks, command, cwd) {
  const script = `ulimit -f ${blocks}; exec "$0" "$1" ${command}`;
  const env = { ...process.env, TSX_DISABLE_CACHE: "1" };
  return spawnSync("sh", ["-c", script, process.execPath, bin], { cwd, env, encoding: "utf8" });
}

test.each([0, 1])("output that is lost after %i blocks fails the command", (blocks) => {
  const command = "explore mark-first --json >out.json";
  const { status, stderr } = runWithRoomFor(blocks, command, project().dir);
  expect([status, stderr]).toEqual([2, expect.stringContaining("Cannot write the output")]);
});

test("a build on a full disk names its folder", () => {
  const { status, stderr } = runWithRoomFor(20, "build", project("Text.").dir);
  expect([status, stderr]).toEqual([2, expect.stringContaining("Cannot write to build: ")]);
});

test("init leaves no half of a chapter on a full disk", () => {
  const { dir, chaptersDir } = project();
  expect(runWithRoomFor(1, "init", dir)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/file too large.*chapters/),
  });
  expect(readdirSync(chaptersDir)).toEqual([]);
});

test("with no ./chapters, a plain verify does not pass the bundled report for the user's", async () => {
  const report = project();
  rmdirSync(report.chaptersDir);
  report.write("docs/chapters/1-a.md", "Text.");
  await report.build({ chaptersDir: report.path("docs/chapters") });
  // Also in an empty folder.
  for (const dir of [report.dir, project().chaptersDir]) {
    expect(await runCommand(["verify", "--only", "1"], dir)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("lost-reply verify <report> --chapters <dir>"),
    });
  }
});
