import { existsSync, readdirSync, utimesSync } from "node:fs";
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
