import {
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  utimesSync,
} from "node:fs";
import { expect, test } from "vitest";
import { cell, fakeCase, project } from "../testing/project.ts";

test("the user's files survive in --out and --runs, and runs/ does not grow", async () => {
  const report = project(cell(fakeCase("first") + fakeCase("second")));
  const mine = [
    "mine/notes.txt",
    "mine/README.md",
    "mine/cli/a/trace.json",
    "mine/1-a/first/notes.txt",
  ];
  for (const name of mine) report.write(name, "mine");
  const options = { outDir: report.path("mine"), runsDir: report.path("mine") };
  await report.build(options);
  report.write("chapters/1-a.md", cell(fakeCase("third")));
  await report.build(options);
  for (const name of mine) expect(report.read(name)).toBe("mine");
  expect(readdirSync(report.path("mine/1-a"), { recursive: true }).sort()).toEqual([
    "first",
    "first/notes.txt",
    "third",
    "third/trace.json",
  ]);
});

test.each([
  "build/index.html",
  "build/results.json",
  "build/manifest.json",
  "runs/1-a/case/trace.json",
])("a foreign %s is refused, and nothing is written", async (name) => {
  const report = project(cell(fakeCase("case")));
  report.write(name, '{ "name": "lost-reply" }');
  await expect(report.build()).rejects.toThrow(report.path(name));
  expect(report.read(name)).toBe('{ "name": "lost-reply" }');
  expect(readdirSync(report.path("build"))).toEqual(
    name.startsWith("build") ? [name.slice(6)] : [],
  );
});

test("a ledger cannot point outside runs/", async () => {
  const report = project("Text.");
  report.write("runs/.lost-reply-files", '"../chapters/1-a.md"\n');
  await report.build();
  expect(report.read("chapters/1-a.md")).toBe("Text.");
});

test("a folder that cannot be written is named", async () => {
  const report = project("Text.");
  const outDir = report.path("chapters/1-a.md/out");
  await expect(report.build({ outDir })).rejects.toThrow(`Cannot write to ${outDir}`);
});

test("builds at once leave the whole report of one of them", async () => {
  const reports = ["a", "b", "c"].map((name) =>
    project(cell(`${fakeCase("case", name)}\nconsole.log("${name}");`)),
  );
  const [first] = reports;
  await Promise.all(
    reports.map((report) =>
      report.build({ outDir: first.path("build"), runsDir: first.path("runs") }),
    ),
  );
  const winner = reports["abc".indexOf(first.read("runs/1-a/case/trace.json"))];
  for (const name of ["index.html", "results.json"]) {
    const { differences, changes } = await winner.verify({
      publishedPath: first.path(`build/${name}`),
    });
    expect([differences, changes.inputs]).toEqual([[], []]);
  }
  expect(readdirSync(first.path("build"))).toHaveLength(3);
});

test("a lock that a dead build left is taken over", async () => {
  const report = project("Text.");
  const lock = "build/.lost-reply.lock";
  report.write(lock, "");
  utimesSync(report.path(lock), 0, 0);
  await report.build();
  expect(existsSync(report.path(lock))).toBe(false);
});

test("runs/ must be writable only if a case has files", async () => {
  const report = project("Text.");
  report.write("runs", "a file");
  const { html } = await report.build();
  report.write("chapters/1-a.md", cell(fakeCase("case")));
  await expect(report.build()).rejects.toThrow("runs is a file");
  expect(report.read("build/index.html")).toBe(html);
});

test("a signal that comes while the thread is busy stops the swap", async () => {
  const report = project("Text.");
  const stop = new AbortController();
  process.once("SIGUSR2", () => stop.abort(new Error("Interrupted.")));
  const onChapterDone = () => process.kill(process.pid, "SIGUSR2");
  await expect(report.build({ signal: stop.signal, onChapterDone })).rejects.toThrow("Interrupted");
  expect(existsSync(report.path("build"))).toBe(false);
});

test("a case file that the reader has edited survives the next build", async () => {
  const report = project(cell(fakeCase("case")));
  await report.build();
  report.write("runs/1-a/case/trace.json", "mine");
  await expect(report.build()).rejects.toThrow("runs/1-a/case/trace.json");
  expect(report.read("runs/1-a/case/trace.json")).toBe("mine");
});

test.each([
  ["alpha", "beta"],
  ["alpha", "chapters"],
  ["chapters", "alpha"],
])("the report of %s is not replaced by that of %s", async (first, second) => {
  const report = project("Usual.");
  report.write("alpha/1-a.md", "Alpha.");
  report.write("beta/1-a.md", "Beta.");
  const build = (name) => report.build({ chaptersDir: report.path(name), keepOtherReport: true });
  await build(first);
  const { html } = await build(first);
  await expect(build(second)).rejects.toThrow(`holds the report of ${report.path(first)},`);
  expect(report.read("build/index.html")).toBe(html);
});

test("a report whose only chapter was renamed is still the same report", async () => {
  const report = project("Text.");
  await report.build();
  rmSync(report.path("chapters/1-a.md"));
  report.write("chapters/1-b.md", "New.");
  expect((await report.build({ keepOtherReport: true })).html).toContain("New.");
});

test("images that pass the page's limit together are refused at their line", async () => {
  const report = project({ "1-a.md": "![](a.png)", "2-b.md": "![](a.png)", "a.png": "" });
  truncateSync(report.path("chapters/a.png"), 80 * 1024 * 1024);
  expect(await report.failure()).toMatch(/\.md:1:1: .* larger than the limit of 200 MB/);
});

function siblings(notesChapter, notesContent) {
  const report = project(cell(fakeCase("case")));
  report.write(`notes/${notesChapter}`, cell(fakeCase("case", notesContent)));
  const buildNotes = (out) =>
    report.build({ chaptersDir: report.path("notes"), outDir: report.path(out) });
  return { report, buildNotes };
}

test.each([
  ["other names", "1-b.md", "build"],
  ["the same file", "1-a.md", "build"],
  ["other names, after release 0.1.0", "1-b.md", "0.1.0"],
])("two reports share runs/, and each removes only its own files: %s", async (_, name, writer) => {
  const { report, buildNotes } = siblings(name, "rows");
  await report.build();
  if (writer === "0.1.0") report.write("runs/.lost-reply-files", '"1-a/case/trace.json"\n');
  await buildNotes("public");
  report.write(`notes/${name}`, "No case.");
  await buildNotes("public");
  expect(readdirSync(report.path("runs")).filter((each) => each[0] !== ".")).toEqual(["1-a"]);
  expect(report.read("runs/1-a/case/trace.json")).toBe("rows");
});

test("the case files of a report that was moved do not stand in the way", async () => {
  const { report, buildNotes } = siblings("1-a.md", "notes");
  await report.build();
  for (const name of ["chapters", "build"])
    renameSync(report.path(name), report.path(`old-${name}`));
  await buildNotes("public");
  expect(report.read("runs/1-a/case/trace.json")).toBe("notes");
});

test("another report's case file is replaced only together with that report", async () => {
  const { report, buildNotes } = siblings("1-a.md", "notes");
  await report.build();
  await expect(buildNotes("public")).rejects.toThrow(/another report.*1-a\/case.*--runs/s);
  expect(report.read("runs/1-a/case/trace.json")).toBe("rows");
  await buildNotes("build");
  expect(report.read("runs/1-a/case/trace.json")).toBe("notes");
});

test("another report's case file is also kept where runs/ is a symbolic link", async () => {
  const { report, buildNotes } = siblings("1-a.md", "notes");
  mkdirSync(report.path("disk/cases"), { recursive: true });
  symlinkSync(report.path("disk/cases"), report.path("runs"));
  await report.build();
  await expect(buildNotes("public")).rejects.toThrow(/another report.*1-a\/case.*--runs/s);
  expect(report.read("runs/1-a/case/trace.json")).toBe("rows");
});
