import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { project } from "../testing/project.ts";
import { threadFor } from "./thread.ts";

test.each([
  ["exits", "process.exit(3)", "Its thread ended with code 3."],
  ["throws outside its work", 'setTimeout(() => { throw new Error("broken"); })', "broken"],
])("a thread that %s fails its work, and all later work", async (_, code, message) => {
  const folder = project();
  folder.write("work.ts", `export const work = () => new Promise(() => { ${code} });`);
  const thread = threadFor(pathToFileURL(folder.path("work.ts")), "work");
  await expect(thread.run("first")).rejects.toThrow(message);
  await expect(thread.run("second")).rejects.toThrow();
});
