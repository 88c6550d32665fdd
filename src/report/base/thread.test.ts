import { expect, test } from "vitest";
import { project } from "../testing/project.ts";
import { Thread } from "./thread.ts";

const onWork = (code) =>
  `require("node:worker_threads").parentPort.on("message", () => { ${code} });`;

test.each([
  ["exits", "process.exit(3)", "Its thread ended with code 3."],
  ["throws outside its work", 'setTimeout(() => { throw new Error("broken"); })', "broken"],
])("a thread that %s fails its work each time", async (_, code, message) => {
  const folder = project();
  folder.write("work.cjs", onWork(code));
  const thread = new Thread(folder.path("work.cjs"));
  await expect(thread.ask("first", 100)).rejects.toThrow(message);
  await expect(thread.ask("second", 100)).rejects.toThrow();
});

test("work that never ends fails at the limit, and the next gets a new thread", async () => {
  const folder = project();
  const thread = new Thread(folder.path("work.cjs"));
  folder.write("work.cjs", onWork("for (;;);"));
  await expect(thread.ask("first", 0.2)).rejects.toThrow("more than the limit of 0.2 s");
  // Only a new thread reads the file again.
  folder.write("work.cjs", 'throw new Error("read again");');
  await expect(thread.ask("second", 100)).rejects.toThrow("read again");
});
