import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { recordOwnFiles, removeOwnFiles, replaceOwnFiles } from "./own-files.ts";

function folder() {
  const top = fs.mkdtempSync(join(tmpdir(), "own-files-"));
  onTestFinished(() => fs.rmSync(top, { recursive: true }));
  const dir = join(top, "runs");
  fs.mkdirSync(dir);
  const path = (name) => join(dir, name);
  function write(name, text) {
    fs.mkdirSync(dirname(path(name)), { recursive: true });
    fs.writeFileSync(path(name), text);
    return path(name);
  }
  function publish(files, prefix) {
    const staged = Object.entries(files).map(([name, text], i) => [name, write(`../${i}`, text)]);
    replaceOwnFiles(dir, new Map(staged), ["report"], prefix);
  }
  const read = (name) => fs.readFileSync(path(name), "utf8");
  const list = () => fs.readdirSync(dir, { recursive: true }).sort();
  return { dir, path, write, publish, read, list };
}

test("our unchanged files are replaced or removed, with SQLite's empty leftovers", () => {
  const { publish, write, read, list } = folder();
  publish({ "a/db": "1", "b/db": "1" });
  write("b/db-wal", "");
  write("b/db-shm", "index");
  publish({ "a/db": "2" });
  expect([list(), read("a/db")]).toEqual([[".lost-reply-files", "a", "a/db"], "2"]);
});

test.each(["a/db", "a/db-wal", "a/db-journal"])("an edit in %s is never lost", (edited) => {
  const { dir, path, publish, write, read } = folder();
  publish({ "a/db": "1", "b/db": "1" });
  write(edited, "mine");
  expect(() => publish({ "a/db": "2", "b/db": "2" })).toThrow(path("a/db"));
  expect(read("b/db")).toBe("1");
  removeOwnFiles(dir);
  expect([read(edited), fs.existsSync(path("a/db")), fs.existsSync(path("b"))]).toEqual([
    "mine",
    true,
    false,
  ]);
});

test.each(["a", "a/db"])("nothing is written or removed through a link at %s", (link) => {
  const { dir, path, publish, read } = folder();
  publish({ "a/db": "1" });
  fs.renameSync(path(link), path("../moved"));
  fs.symlinkSync(path("../moved"), path(link));
  expect(() => publish({ "a/db": "2" })).toThrow(`${path(link)}\n`);
  removeOwnFiles(dir);
  expect(read("a/db")).toBe("1");
});

test("a prefix leaves our other files, and recorded files are ours", () => {
  const { dir, publish, write, list } = folder();
  publish({ "a/db": "1", "b/db": "1" });
  publish({}, "a/");
  expect(list()).toEqual([".lost-reply-files", "b", "b/db"]);
  write("c/db", "1");
  recordOwnFiles(dir, ["c/db"]);
  removeOwnFiles(dir);
  expect(list()).toEqual([]);
});

test("files that were listed without a hash are the user's, and the message names them", () => {
  const { path, publish, write, read } = folder();
  for (const name of ["a/db", "b/db"]) write(name, "1");
  write(".lost-reply-files", '"a/db"\n"b/db"\n');
  expect(() => publish({ "a/db": "2" })).toThrow(`${path("a/db")}\nMove or delete`);
  fs.rmSync(path("a"), { recursive: true });
  publish({ "a/db": "2" });
  expect([read("a/db"), read("b/db")]).toEqual(["2", "1"]);
});
