import { expect, test } from "vitest";
import { cell, project } from "../report/testing/project.ts";
import { adviceBeforeAbort } from "./sqlite.ts";

test("only Node 24.19 to 24.21 are warned of", () => {
  const versions = ["20.19.0", "24.2.0", "24.18.1", "24.19.0", "24.21.3", "24.22.0", "26.20.0"];
  expect(versions.filter(adviceBeforeAbort)).toEqual(["24.19.0", "24.21.3"]);
});

test("a chapter that dies with that abort's message is told its cause", async () => {
  const report = project(
    cell(`import { writeSync } from "node:fs";
writeSync(2, "#  void node::RemoveEnvironmentCleanupHook(v8::Isolate*) at ../src/api/hooks.cc:142");
process.kill(process.pid, "SIGKILL");`),
  );
  await expect(report.build()).rejects.toThrow("compiled for Node 24.19 to 24.21");
});
