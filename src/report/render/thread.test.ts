import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { project } from "../testing/project.ts";
import { threadFor } from "./thread.ts";

test.each([
  ["exits", "process.exit(3)", "Its thread ended with code 3."],
  ["throws outside its work", 'setTimeout(() => { throw new Error("broken"); })', "broken"],
])("a thread that %s fails its work each time", async (_, code, message) => {
  const folder = project();
  folder.write("work.ts", `export const work = () => new Promise(() => { ${code} });`);
  const thread = threadFor(pathToFileURL(folder.path("work.ts")), "work");
  await expect(thread.run("first", 100)).rejects.toThrow(message);
  await expect(thread.run("second", 100)).rejects.toThrow();
});

test("work that never ends fails at the limit, and the next gets a new thread", async () => {
  const folder = project();
  const thread = threadFor(pathToFileURL(folder.path("work.ts")), "work");
  folder.write("work.ts", "export const work = () => { for (;;); };");
  await expect(thread.run("first", 0.2)).rejects.toThrow("more than the limit of 0.2 s");
  // Only a new thread reads the file again.
  folder.write("work.ts", "export const = ;");
  await expect(thread.run("second", 100)).rejects.toThrow("Expected identifier");
});
