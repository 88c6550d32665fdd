import { expect, test } from "vitest";
import { withWorkspace } from "./workspace.ts";

test("the spare process serves one chapter, and the next gets a new one", () =>
  withWorkspace(async (workspace) => {
    const spare = workspace.prepareRunner();
    expect(workspace.prepareRunner()).toBe(spare);
    const taken = [workspace.takeRunner(), workspace.takeRunner()];
    await Promise.all(taken.map((child) => child.kill()));
    expect(taken.map((child) => child === spare)).toEqual([true, false]);
  }));

test("a spare that has died is not handed out", () =>
  withWorkspace(async (workspace) => {
    const spare = workspace.prepareRunner();
    await spare.kill();
    const next = workspace.takeRunner();
    await next.kill();
    expect(next).not.toBe(spare);
  }));

test("closing ends the spare", async () => {
  const spare = await withWorkspace(async (workspace) => workspace.prepareRunner());
  expect(spare.process.signalCode).toBe("SIGKILL");
});
