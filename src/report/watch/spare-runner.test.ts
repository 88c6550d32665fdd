import { expect, test } from "vitest";
import { withWorkspace } from "../execute/workspace.ts";
import { SpareRunner } from "./spare-runner.ts";

function withSpare(use) {
  return withWorkspace(async (workspace) => {
    const started = [];
    function startRunner() {
      started.push(workspace.startRunner());
      return started.at(-1);
    }
    const spare = new SpareRunner({ ...workspace, startRunner });
    spare.prepare();
    await use(spare, started).finally(() => Promise.all(started.map((child) => child.kill())));
  });
}

test("the spare process serves one chapter, and the next gets a new one", () =>
  withSpare(async (spare, started) => {
    spare.prepare();
    expect(spare.startRunner()).toBe(started[0]);
    expect(started).toHaveLength(1);
    expect(spare.startRunner()).toBe(started[1]);
  }));

test("a spare that has died is not handed out", () =>
  withSpare(async (spare, started) => {
    await started[0].kill();
    expect(spare.startRunner()).toBe(started[1]);
  }));

test("closing ends the spare", () =>
  withSpare(async (spare, [child]) => {
    await spare.close();
    expect(child.process.signalCode).toBe("SIGKILL");
  }));
